#include "load/mcmc_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "load/log_file.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// For a chain whose trees name no states, the log's rows in order: one for each tree.
std::vector<Index> rows_in_order(const RowOfState& log_run, const Run& run, const LogFile& log) {
  // A running chain may have written the one and not yet the other.
  if (log_run.size() > run.trees_read + 1 || run.trees_read > log_run.size() + 1) {
    throw InputError(
        {log.file},
        fmt::format("this log has {} and {} has {}, which name no states to join them by; give "
                    "both files whole, as the sampler wrote them",
                    counted(log_run.size(), "row"), run.name, counted(run.trees_read, "tree")));
  }
  std::vector<Index> rows;
  for (const auto& [state, row] : log_run) rows.push_back(row);
  rows.resize(run.trees_read, kNone);
  return rows;
}

/// For each tree, its row or `kNone`.
std::vector<Index> rows_of_trees(const Roster& trees, const LogFile& log, std::size_t file,
                                 const Context& context) {
  const std::vector<RowOfState>& runs = log.runs;
  const auto first_run = std::ranges::find(trees.runs(), file, &Run::file_number);
  std::vector<Index> rows(trees.size(), kNone);
  std::vector<Index> in_order;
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
    if (rows[tree] != kNone) ++found;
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
void copy_column(const LogFile& log, std::size_t column, std::span<const Index> rows,
                 Table::Numbers& values) {
  constexpr double kRounding = 1e-3;
  for (std::size_t tree = 0; tree < rows.size(); ++tree) {
    if (rows[tree] == kNone) continue;
    const double value = log.columns[column][rows[tree]];
    if (std::isnan(values[tree])) values[tree] = value;
    if (std::abs(value - values[tree]) > kRounding * std::max(1.0, std::abs(value))) {
      throw InputError(
          {log.file, log.lines[rows[tree]]},
          fmt::format("{} is {} here, but {} in an earlier column or log for the same tree; "
                      "give each log with its own trees, and name it like them",
                      excerpt(log.names[column]), value, values[tree]));
    }
  }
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
  std::vector<std::string> names;
  std::map<std::string, std::size_t> place_of;
  std::vector<Table::Numbers> columns;
  std::set<std::size_t> logged;
  for (const std::string& path : paths) {
    const LogFile log = read_log(path, context);
    const std::size_t file = file_of_log(trees, log.file);
    logged.insert(file);
    const std::vector<Index> rows = rows_of_trees(trees, log, file, context);
    for (std::size_t column = 0; column < log.names.size(); ++column) {
      if (column == log.state_column) continue;
      const auto [place, is_new] = place_of.try_emplace(log.names[column], names.size());
      if (is_new) {
        names.push_back(log.names[column]);
        columns.emplace_back(trees.size(), kNA);
      }
      copy_column(log, column, rows, columns[place->second]);
    }
  }
  if (!paths.empty()) warn_of_files_without_log(trees, std::move(logged), context);
  Table table;
  for (std::size_t i = 0; i < names.size(); ++i) table.add(names[i], std::move(columns[i]));
  return table;
}

}  // namespace treeatlas
