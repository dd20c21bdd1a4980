#include "load/number_sheets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "treeatlas/analysis/ranked.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/sheet.hpp"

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

std::vector<double> read_first_appearances(const TreeSet& trees, const std::string& path,
                                           const Context& context) {
  const std::vector<std::string> of_taxa{"taxon", "taxa", "tip", "name", "species"};
  const std::vector<std::string> of_ages{"first appearance", "fad", "age",
                                         "max age",          "max", "max ma"};
  const Sheet sheet = read_sheet(path, of_ages, context);
  const auto taxon = find_any_column(sheet.columns, of_taxa).value_or(0);
  const auto age = find_any_column(sheet.columns, of_ages);
  if (!age || *age == taxon)
    throw InputError({sheet.file},
                     "head the columns 'taxon' and 'age', which counts back from the present");
  std::vector<double> ages(trees.taxa().size(), kNA);
  for (const Sheet::Row& row : sheet.rows) {
    const std::optional<TaxonId> found = trees.taxa().find(row.cells[taxon]);
    if (!found) continue;
    const std::optional<double> value = sheet.number(row, row.cells[*age]);
    if (!value || (!std::isnan(ages[*found]) && ages[*found] != *value)) {
      throw InputError(
          {sheet.file, row.line},
          fmt::format("{} has {}; give it one number", excerpt(row.cells[taxon]),
                      value ? "another age above" : "the age " + excerpt(row.cells[*age])));
    }
    if (*value < 0) {
      throw InputError(
          {sheet.file, row.line},
          fmt::format("{} has the age {}; count back from the present, so that older is larger",
                      excerpt(row.cells[taxon]), *value));
    }
    ages[*found] = *value;
  }
  const std::vector<std::size_t> counts = trees.taxon_counts();
  for (TaxonId id = 0; id < ages.size(); ++id) {
    if (counts[id] == 0 || !std::isnan(ages[id])) continue;
    throw InputError(
        {sheet.file},
        fmt::format("no row names {}; add it as the trees spell it, with age 0 if it is living",
                    excerpt(trees.taxa().name(id))));
  }
  return ages;
}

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

std::vector<ranked::Epoch> read_epochs(const std::string& path, const Context& context) {
  const Sheet sheet = read_sheet(path, std::vector<std::string>{"time", "size"}, context);
  const auto time = find_column(sheet.columns, "time");
  const auto size = find_column(sheet.columns, "size");
  if (!time || !size || sheet.rows.empty())
    throw InputError({sheet.file}, "population sizes need rows under the headings time and size");
  std::map<double, double> size_from;
  for (const Sheet::Row& row : sheet.rows) {
    const double start = sheet.number(row, row.cells[*time]).value_or(-1);
    const double value = sheet.number(row, row.cells[*size]).value_or(-1);
    if (!(start >= 0 && value > 0 && value < 1e100) || !size_from.emplace(start, value).second) {
      throw InputError({sheet.file, row.line},
                       "each row needs its own time before the present, and a size above 0");
    }
  }
  if (!size_from.contains(0))
    throw InputError({sheet.file}, "the present size is not given; add a row with the time 0");
  std::vector<ranked::Epoch> epochs;
  for (const auto& [start, value] : size_from) epochs.push_back({start, value});
  return epochs;
}

}  // namespace treeatlas
