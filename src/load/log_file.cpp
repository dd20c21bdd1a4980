#include "load/log_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/sheet.hpp"
#include "io/traces.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::string_view kReplicateHeading = "Replicate_ID";

std::vector<std::string> state_headings() {
  return {"Gen", "state", "Sample", "Iteration", "iter", "cycle", "#cycle", "#treegen"};
}

/// A chain that is still running may have written part of a line, and so part of a number. Returns
/// that number.
std::string drop_unfinished_end(Sheet& log) {
  const std::size_t size = log.rows.size();
  if (size < 2) return {};
  Sheet::Row& last = log.rows.back();
  if (!last.cells.back().empty())
    return log.ends_in_line_end ? "" : std::exchange(last.cells.back(), "");
  if (!log.rows[size - 2].cells.back().empty()) log.rows.pop_back();
  return {};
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

double state_in(const Sheet& log, const Sheet::Row& row, std::size_t column) {
  if (const std::optional<double> state = parse_number(row.cells[column])) return *state;
  throw InputError(
      {log.file, row.line},
      fmt::format("{} is not an MCMC state; mend or delete the line", excerpt(row.cells[column])));
}

/// Of a log in any form that a sheet may have.
NumberColumns numbers_of_sheet(Sheet log, const Context& context) {
  NumberColumns numbers{
      .file = log.file, .names = log.columns, .unfinished = drop_unfinished_end(log)};
  const auto state = find_any_column(log.columns, state_headings());
  if (!state)
    throw InputError({log.file},
                     "no column is headed Gen, state, Sample, Iteration or iter; give an MCMC log, "
                     "and other tables with --meta");
  const auto replicate = find_column(log.columns, kReplicateHeading);
  std::map<std::string, double> replicates;
  for (const Sheet::Row& row : log.rows) numbers.lines.push_back(row.line);
  for (std::size_t column = 0; column < log.columns.size(); ++column) {
    std::vector<double>& values = numbers.columns.emplace_back();
    values.reserve(log.rows.size());
    for (const Sheet::Row& row : log.rows) {
      const std::string& cell = row.cells[column];
      if (column == replicate) {
        values.push_back(replicates.try_emplace(cell, replicates.size()).first->second);
      } else {
        values.push_back(column == state ? state_in(log, row, column)
                                         : log.number(row, cell).value_or(kNA));
      }
    }
    if (std::ranges::any_of(values, [](double value) { return std::isnan(value); }))
      warn_of_unread_numbers(log, column, context);
  }
  return numbers;
}

bool is_over_at(const RowOfState& run, double state) {
  if (run.size() < 2 || state > run.rbegin()->first) return false;
  const double first = run.begin()->first;
  return state <= first ||
         (run.contains(state) && starts_another_run(first, run.rbegin()->first, run.size(), state));
}

std::vector<RowOfState> runs_of_log(const LogFile& log) {
  const auto replicate = find_column(log.names, kReplicateHeading);
  std::vector<RowOfState> runs;
  std::map<double, std::size_t> latest;
  for (Index row = 0; row < log.lines.size(); ++row) {
    const double state = log.columns[log.state_column][row];
    const double own = replicate ? log.columns[*replicate][row] : 0;
    if (std::isnan(state + own)) continue;
    const auto [run, is_new] = latest.try_emplace(own);
    if (is_new || is_over_at(runs[run->second], state)) {
      run->second = runs.size();
      runs.emplace_back();
    }
    RowOfState& rows = runs[run->second];
    rows.insert_or_assign(rows.end(), state, row);
  }
  return runs;
}

}  // namespace

bool LogFile::is_parameter(std::size_t column) const {
  const auto is_named = [&](std::size_t own, const std::vector<std::string>& among) {
    return find_any_column(std::span(names).subspan(own, 1), among).has_value();
  };
  // PhyloBayes also logs the seconds that a cycle took, and how often its tree changed.
  const bool is_phylobayes = is_named(state_column, {"iter", "cycle", "#cycle", "#treegen"});
  return !is_named(column, state_headings()) &&
         !is_named(column, {std::string(kReplicateHeading)}) &&
         !(is_phylobayes && is_named(column, {"time", "#time", "topo"}));
}

LogFile read_log(const std::string& path, const Context& context) {
  const std::vector<std::string> headings = state_headings();
  std::optional<NumberColumns> plain = read_plain_numbers(path, headings, context);
  LogFile log{plain ? *std::move(plain)
                    : numbers_of_sheet(read_sheet(path, headings, context), context)};
  log.state_column = find_any_column(log.names, headings).value_or(0);
  log.runs = runs_of_log(log);
  if (!log.unfinished.empty()) {
    context.warn(at({log.file, log.lines.back()},
                    fmt::format("the log stops at {} without a line end, as that of a running "
                                "chain does, so that value is NA; if it is whole, end the line",
                                excerpt(log.unfinished))));
  }
  return log;
}

}  // namespace treeatlas
