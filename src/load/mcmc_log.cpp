#include "load/mcmc_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "io/compression.hpp"
#include "io/sheet.hpp"
#include "io/traces.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using RowOfState = std::map<double, const Sheet::Row*>;

std::size_t common_start(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

/// Whether two files are named alike but for their numbers, as run1.t and run2.p are.
bool are_of_other_runs(const std::string& a, const std::string& b) {
  const auto stem = [](const std::string& path) {
    return std::filesystem::path(without_compression_ending(path)).stem().string();
  };
  const auto letters = [](std::string name) {
    std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
    return name;
  };
  const std::string shared = letters(stem(a));
  return !shared.empty() && shared == letters(stem(b)) && stem(a) != stem(b) && shared != stem(a) &&
         shared != stem(b);
}

std::size_t file_of_log(const Roster& trees, const std::string& log) {
  // ExaBayes names the two files of a run alike but for their start.
  constexpr std::string_view kExaBayesLog = "ExaBayes_parameters";
  std::string path = log;
  const std::size_t start = path.rfind(kExaBayesLog);
  if (start != std::string::npos) path.replace(start, kExaBayesLog.size(), "ExaBayes_topologies");
  const auto likeness = [&](const Run& run) {
    using Path = std::filesystem::path;
    return std::pair(
        common_start(Path(run.file).filename().string(), Path(path).filename().string()),
        common_start(run.file, path));
  };
  const Run& best = *std::ranges::max_element(trees.runs(), {}, likeness);
  for (const Run& run : trees.runs()) {
    if (run.file_number == best.file_number || likeness(run) != likeness(best)) continue;
    throw InputError({log},
                     fmt::format("this log could go with {} or {}; name it like its trees, as in "
                                 "run1.log and run1.trees",
                                 best.file, run.file));
  }
  // ExaBayes may also number its runs in the ending.
  if (are_of_other_runs(best.file, path) || are_of_other_runs(best.file + ".t", path + ".t")) {
    throw InputError({log}, fmt::format("by its name this log is of another run than {}; give "
                                        "its trees too, or name it like them",
                                        best.file));
  }
  return best.file_number;
}

/// A chain that is still running may have written part of a line, and so part of a number.
void drop_unfinished_end(Sheet& log, const Context& context) {
  const std::size_t size = log.rows.size();
  if (size < 2) return;
  Sheet::Row& last = log.rows.back();
  if (last.cells.back().empty()) {
    if (!log.rows[size - 2].cells.back().empty()) log.rows.pop_back();
  } else if (!log.ends_in_line_end) {
    context.warn(at({log.file, last.line},
                    fmt::format("the log stops at {} without a line end, as that of a running "
                                "chain does, so that value is NA; if it is whole, end the line",
                                excerpt(last.cells.back()))));
    last.cells.back().clear();
  }
}

bool is_over_at(const RowOfState& run, double state) {
  if (run.size() < 2) return false;
  const double first = run.begin()->first;
  return state <= first ||
         (run.contains(state) && starts_another_run(first, run.rbegin()->first, run.size(), state));
}

/// For a chain whose trees name no states, the log's rows in order: one for each tree.
std::vector<const Sheet::Row*> rows_in_order(const RowOfState& log_run, const Run& run,
                                             const Sheet& log) {
  // A running chain may have written the one and not yet the other.
  if (log_run.size() > run.trees_read + 1 || run.trees_read > log_run.size() + 1) {
    throw InputError(
        {log.file},
        fmt::format("this log has {} and {} has {}, which name no states to join them by; give "
                    "both files whole, as the sampler wrote them",
                    counted(log_run.size(), "row"), run.name, counted(run.trees_read, "tree")));
  }
  std::vector<const Sheet::Row*> rows;
  for (const auto& [state, row] : log_run) rows.push_back(row);
  rows.resize(run.trees_read);
  return rows;
}

/// The log's runs: told apart by replicate, or by starting again.
std::vector<RowOfState> runs_of_log(const Sheet& log, std::size_t state_column) {
  const auto replicate = find_column(log.columns, "Replicate_ID");
  std::vector<RowOfState> runs;
  std::map<std::string, std::size_t> latest;
  for (const Sheet::Row& row : log.rows) {
    const std::optional<double> state = parse_number(row.cells[state_column]);
    if (!state) {
      throw InputError({log.file, row.line},
                       fmt::format("{} is not an MCMC state; mend or delete the line",
                                   excerpt(row.cells[state_column])));
    }
    const auto [run, is_new] = latest.try_emplace(replicate ? row.cells[*replicate] : "");
    if (is_new || is_over_at(runs[run->second], *state)) {
      run->second = runs.size();
      runs.emplace_back();
    }
    runs[run->second][*state] = &row;
  }
  return runs;
}

/// For each tree, its row or null.
std::vector<const Sheet::Row*> rows_of_trees(const Roster& trees, const Sheet& log,
                                             std::size_t file, std::size_t state_column,
                                             const Context& context) {
  const std::vector<RowOfState> runs = runs_of_log(log, state_column);
  const auto first_run = std::ranges::find(trees.runs(), file, &Run::file_number);
  std::vector<const Sheet::Row*> rows(trees.size());
  std::vector<const Sheet::Row*> in_order;
  std::size_t wanted = 0;
  std::size_t found = 0;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const TreeInfo& info = trees.info(tree);
    if (trees.runs()[info.run].file_number != file) continue;
    ++wanted;
    const auto run = static_cast<std::size_t>(info.run - (first_run - trees.runs().begin()));
    if (run >= runs.size()) continue;
    if (info.state) {
      const auto row = runs[run].find(static_cast<double>(*info.state));
      if (row != runs[run].end()) rows[tree] = row->second;
    } else if (run == 0 && !first_run->sampler.empty()) {
      if (in_order.empty()) in_order = rows_in_order(runs[0], *first_run, log);
      if (info.position <= in_order.size()) rows[tree] = in_order[info.position - 1];
    }
    if (rows[tree] != nullptr) ++found;
  }
  if (found == 0) {
    throw InputError(
        {log.file},
        fmt::format("no state here is that of a tree in {}; give the log of the same run, and "
                    "add --chain if its trees are not named by their states",
                    first_run->file));
  }
  if (found < wanted) {
    context.warn(at({log.file}, fmt::format("there is no row for {} of {}; their values are NA",
                                            counted(wanted - found, "tree"), first_run->file)));
  }
  return rows;
}

/// Logs of one run may share a column, each with its own rounding.
void copy_column(const Sheet& log, std::size_t column, std::span<const Sheet::Row* const> rows,
                 Table::Numbers& values) {
  constexpr double kRounding = 1e-3;
  for (std::size_t tree = 0; tree < rows.size(); ++tree) {
    if (rows[tree] == nullptr) continue;
    const double value = log.number(*rows[tree], rows[tree]->cells[column]).value_or(kNA);
    if (std::isnan(values[tree])) values[tree] = value;
    if (std::abs(value - values[tree]) > kRounding * std::max(1.0, std::abs(value))) {
      throw InputError(
          {log.file, rows[tree]->line},
          fmt::format("{} is {} here, but {} in an earlier column or log for the same tree; "
                      "give each log with its own trees, and name it like them",
                      excerpt(log.columns[column]), value, values[tree]));
    }
  }
}

/// Logs may have columns of words. Others would lose a number such as "1,234.5" unnoticed.
void warn_of_unread_numbers(const Sheet& log, std::size_t column, const Context& context) {
  const Sheet::Row* unread = nullptr;
  bool is_numeric = false;
  for (const Sheet::Row& row : log.rows) {
    const std::string& cell = row.cells[column];
    if (parse_decimal(cell)) {
      is_numeric = true;
    } else if (!is_missing(cell)) {
      is_numeric = is_numeric || resembles_number(cell);
      if (unread == nullptr) unread = &row;
    }
  }
  if (unread == nullptr || !is_numeric) return;
  context.warn(
      at({log.file, unread->line},
         fmt::format("{} under {} is not a plain finite number, so it and any like it are NA",
                     excerpt(unread->cells[column]), excerpt(log.columns[column]))));
}

void warn_of_files_without_log(const Roster& trees, std::set<std::size_t> logged,
                               const Context& context) {
  for (const Run& run : trees.runs()) {
    if (logged.insert(run.file_number).second)
      context.warn(at({run.file},
                      "no log goes with these trees, so their values are NA; add another --log"));
  }
}

}  // namespace

Table join_logs(const Roster& trees, std::span<const std::string> paths, const Context& context) {
  const std::vector<std::string> headings{"Gen",  "state", "Sample", "Iteration",
                                          "iter", "cycle", "#cycle", "#treegen"};
  std::vector<std::string> names;
  std::map<std::string, std::size_t> place_of;
  std::vector<Table::Numbers> columns;
  std::set<std::size_t> logged;
  for (const std::string& path : paths) {
    Sheet log = read_sheet(path, headings, context);
    drop_unfinished_end(log, context);
    const auto state = find_any_column(log.columns, headings);
    if (!state)
      throw InputError({log.file},
                       "no column is headed Gen, state, Sample, Iteration or iter; give other "
                       "tables with --meta");
    const std::size_t state_column = *state;
    const std::size_t file = file_of_log(trees, log.file);
    logged.insert(file);
    const std::vector<const Sheet::Row*> rows =
        rows_of_trees(trees, log, file, state_column, context);
    for (std::size_t column = 0; column < log.columns.size(); ++column) {
      if (column == state_column) continue;
      const auto [place, is_new] = place_of.try_emplace(log.columns[column], names.size());
      if (is_new) {
        names.push_back(log.columns[column]);
        columns.emplace_back(trees.size(), kNA);
      }
      warn_of_unread_numbers(log, column, context);
      copy_column(log, column, rows, columns[place->second]);
    }
  }
  if (!paths.empty()) warn_of_files_without_log(trees, std::move(logged), context);
  Table table;
  for (std::size_t i = 0; i < names.size(); ++i) table.add(names[i], std::move(columns[i]));
  return table;
}

}  // namespace treeatlas
