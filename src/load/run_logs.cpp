#include "load/run_logs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "load/log_file.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

std::vector<Index> files_of_logs(const Roster& trees, std::span<const std::string> logs) {
  const std::size_t count = trees.runs().back().file_number + 1;
  const bool has_one_each = logs.size() == count && count > 1;
  std::vector<Index> files;
  try {
    for (const std::string& log : logs)
      files.push_back(static_cast<Index>(file_of_log(trees, log)));
  } catch (const InputError&) {
    if (!has_one_each) throw;
  }
  return has_one_each && std::set(files.begin(), files.end()).size() < count ? all_indices(count)
                                                                             : files;
}

/// The log's rows from the `first` tree that its run keeps or, if that names no state, after the
/// same share as the trees lost.
std::vector<Index> rows_after_burnin(const RowOfState& rows, const Run& run,
                                     const TreeInfo& first) {
  const auto start =
      first.state && !run.sampler.empty()
          ? rows.lower_bound(static_cast<double>(*first.state))
          : std::next(rows.begin(),
                      static_cast<std::ptrdiff_t>(rows.size() * run.burnin /
                                                  std::max<std::size_t>(run.trees_read, 1)));
  std::vector<Index> kept;
  for (auto row = start; row != rows.end(); ++row) kept.push_back(row->second);
  return kept;
}

RunLog run_log_of(const LogFile& log, std::span<const Index> rows, const Context& context) {
  RunLog own{.file = log.file};
  std::vector<Index> columns = all_indices(log.names.size());
  std::erase_if(columns, [&](Index column) { return !log.is_parameter(column); });
  own.names = pick(log.names, columns);
  own.values.resize(columns.size());
  parallel_for(context, columns.size(), [&](std::size_t i) {
    own.values[i] = pick(log.columns[columns[i]], rows);
    std::erase_if(own.values[i], [](double value) { return std::isnan(value); });
  });
  return own;
}

std::vector<RunLog> run_logs_of_file(const Roster& kept, const std::string& path, std::size_t file,
                                     const Context& context) {
  constexpr std::size_t kFewestRows = 10;
  const LogFile log = read_log(path, context);
  const std::vector<std::vector<Index>> trees = kept.trees_by_run();
  const auto runs =
      static_cast<std::size_t>(std::ranges::count(kept.runs(), file, &Run::file_number));
  std::vector<RunLog> found;
  for (Index i = 0; i < trees.size(); ++i) {
    const Run& run = kept.runs()[i];
    if (run.file_number != file) continue;
    if (log.runs.size() != runs) {
      throw InputError({log.file}, fmt::format("this log holds {} and {} holds {}; give the log "
                                               "that was written with those trees",
                                               counted(log.runs.size(), "run"), run.file, runs));
    }
    const RowOfState& whole = log.runs[found.size()];
    const std::vector<Index> rows = rows_after_burnin(whole, run, kept.info(trees[i].front()));
    if (rows.size() < kFewestRows) {
      throw InputError(
          {log.file},
          fmt::format("the burn-in of {} leaves {} of this log, and judging it takes at "
                      "least {}; give the whole log of the same run",
                      run.name, counted(rows.size(), "row"), kFewestRows));
    }
    RunLog& own = found.emplace_back(run_log_of(log, rows, context));
    own.run = i;
    own.dropped = whole.size() - rows.size();
  }
  return found;
}

}  // namespace

std::vector<RunLog> load_run_logs(const Roster& kept, std::span<const std::string> given,
                                  bool looks_beside, const Context& context) {
  std::vector<RunLog> logs;
  const std::vector<Index> files = files_of_logs(kept, given);
  for (std::size_t i = 0; i < given.size(); ++i)
    logs.append_range(run_logs_of_file(kept, given[i], files[i], context) | std::views::as_rvalue);
  const std::vector<std::string> beside =
      looks_beside ? logs_beside(kept) : std::vector<std::string>();
  for (Index file = 0; file < beside.size(); ++file) {
    if (beside[file].empty() || std::ranges::contains(files, file)) continue;
    try {
      logs.append_range(run_logs_of_file(kept, beside[file], file, context) |
                        std::views::as_rvalue);
    } catch (const InputError& error) {
      context.warn(
          fmt::format("{}. That log lies beside the trees, but was not used", error.what()));
    }
  }
  std::ranges::stable_sort(logs, {}, &RunLog::run);
  return logs;
}

}  // namespace treeatlas
