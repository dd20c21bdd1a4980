// Reads the table of outcomes by season.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/subtrees/parts.hpp"
#include "io/sheet.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The columns of seasons and of outcomes.
std::pair<std::size_t, std::size_t> outcome_columns(const Sheet& sheet,
                                                    std::span<const std::string> headings,
                                                    const std::string& wanted) {
  const auto season = find_any_column(sheet.columns, headings);
  std::vector<Index> others = all_indices(sheet.columns.size());
  std::erase_if(others, [&](Index col) { return col == season || sheet.columns[col].empty(); });
  auto outcome = find_column(sheet.columns, wanted.empty() ? "outcome" : wanted);
  if (wanted.empty() && others.size() == 1) outcome = others.front();
  if (season && outcome) return {*season, *outcome};
  throw InputError({sheet.file}, fmt::format("the columns are {}; {}", listed(sheet.columns, 12),
                                             season ? "name the outcome's with --outcome-column"
                                                    : "one of them must be called season or year"));
}

}  // namespace

std::map<int, double> read_outcomes(const OutcomeSource& source, const Context& context) {
  const std::vector<std::string> headings{"season", "year"};
  const Sheet sheet = read_sheet(source.table, headings, context);
  const auto [season_col, outcome_col] = outcome_columns(sheet, headings, source.column);
  std::map<int, double> outcomes;
  std::optional<bool> in_percent;
  for (const Sheet::Row& row : sheet.rows) {
    const auto fault = [&](std::string_view cell, std::string_view complaint) {
      return InputError({sheet.file, row.line}, fmt::format("{} {}", excerpt(cell), complaint));
    };
    const std::string_view cell = trim(row.cells[outcome_col]);
    if (is_missing(cell)) continue;
    const auto season = parse_season(row.cells[season_col]);
    if (!season)
      throw fault(row.cells[season_col], "is no season; write 2009, 2009-10 or 2009/2010");
    const bool has_sign = cell.ends_with('%');
    const auto value = sheet.number(row, trim(cell.substr(0, cell.size() - (has_sign ? 1 : 0))));
    if (!value) throw fault(cell, "is not a number; write one, or NA");
    if (in_percent.value_or(has_sign) != has_sign)
      throw fault(cell, "is not in the unit of the outcomes above it; give all or none a % sign");
    in_percent = has_sign;
    if (!outcomes.emplace(*season, *value).second)
      throw fault(row.cells[season_col], "has an outcome already; keep one row for each season");
  }
  return outcomes;
}

}  // namespace treeatlas
