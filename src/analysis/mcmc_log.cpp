#include "mcmc_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "treeatlas/base/text.hpp"
#include "treeatlas/io/sheet.hpp"

namespace treeatlas {
namespace {

using RowOfState = std::map<double, const Sheet::Row*>;

std::size_t common_start(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

std::size_t file_of_log(const TreeSet& trees, const std::string& path) {
  const auto likeness = [&](const Run& run) {
    using Path = std::filesystem::path;
    return std::pair(
        common_start(Path(run.file).filename().string(), Path(path).filename().string()),
        common_start(run.file, path));
  };
  const Run& best = *std::ranges::max_element(trees.runs(), {}, likeness);
  for (const Run& run : trees.runs()) {
    if (run.file_number == best.file_number || likeness(run) != likeness(best)) continue;
    throw InputError({path},
                     fmt::format("this log could go with {} or {}; name it like its trees, as in "
                                 "run1.log and run1.trees",
                                 best.file, run.file));
  }
  return best.file_number;
}

/// The log's runs: told apart by replicate, or by starting again from the first state.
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
    if (is_new || (runs[run->second].size() > 1 && *state <= runs[run->second].begin()->first)) {
      run->second = runs.size();
      runs.emplace_back();
    }
    runs[run->second][*state] = &row;
  }
  return runs;
}

/// For each tree, its row or null.
std::vector<const Sheet::Row*> rows_of_trees(const TreeSet& trees, const Sheet& log,
                                             std::size_t state_column, const Context& context) {
  const std::size_t file = file_of_log(trees, log.file);
  const std::vector<RowOfState> runs = runs_of_log(log, state_column);
  const auto first_run = std::ranges::find(trees.runs(), file, &Run::file_number);
  std::vector<const Sheet::Row*> rows(trees.size());
  std::size_t wanted = 0;
  std::size_t found = 0;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const TreeInfo& info = trees.info(tree);
    if (trees.runs()[info.run].file_number != file) continue;
    ++wanted;
    const auto run = static_cast<std::size_t>(info.run - (first_run - trees.runs().begin()));
    if (run >= runs.size() || !info.state) continue;
    const auto row = runs[run].find(static_cast<double>(*info.state));
    if (row == runs[run].end()) continue;
    rows[tree] = row->second;
    ++found;
  }
  if (found == 0) {
    throw InputError(
        {log.file},
        fmt::format("no state here is that of a tree in {}; give the log of the same run",
                    first_run->file));
  }
  if (found < wanted) {
    context.warn(at({log.file}, fmt::format("there is no row for {} of {}; their values are NA",
                                            counted(wanted - found, "tree"), first_run->file)));
  }
  return rows;
}

}  // namespace

Table join_logs(const TreeSet& trees, std::span<const std::string> paths, const Context& context) {
  const std::vector<std::string> headings{"Gen", "state", "Sample", "Iteration"};
  std::vector<std::string> names;
  std::vector<Table::Numbers> columns;
  for (const std::string& path : paths) {
    const Sheet log = read_sheet(path, headings, context);
    const auto state = find_any_column(log.columns, headings);
    if (!state)
      throw InputError(
          {log.file},
          "no column is headed Gen, state, Sample or Iteration; give other tables with --meta");
    const std::size_t state_column = *state;
    const std::vector<const Sheet::Row*> rows = rows_of_trees(trees, log, state_column, context);
    for (std::size_t column = 0; column < log.columns.size(); ++column) {
      if (column == state_column) continue;
      const auto place =
          static_cast<std::size_t>(std::ranges::find(names, log.columns[column]) - names.begin());
      if (place == names.size()) {
        names.push_back(log.columns[column]);
        columns.emplace_back(trees.size(), kNA);
      }
      for (std::size_t tree = 0; tree < rows.size(); ++tree) {
        if (rows[tree] != nullptr)
          columns[place][tree] = parse_decimal(rows[tree]->cells[column]).value_or(kNA);
      }
    }
  }
  Table table;
  for (std::size_t i = 0; i < names.size(); ++i) table.add(names[i], std::move(columns[i]));
  return table;
}

}  // namespace treeatlas
