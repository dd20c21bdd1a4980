#include "load/taxon_sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "load/sheet_columns.hpp"
#include "load/tree_keys.hpp"

namespace treeatlas {
namespace {

/// Finds a taxon by its exact name, or else by a spelling that only it has.
class TaxonFinder {
 public:
  explicit TaxonFinder(const Taxa& taxa) {
    for (TaxonId taxon = 0; taxon < taxa.size(); ++taxon) {
      exact_.emplace(taxa.name(taxon), taxon);
      const auto [entry, is_new] = loose_.emplace(identifier_form(taxa.name(taxon)), taxon);
      if (!is_new) entry->second = kNone;
    }
  }

  /// For each row, the taxon that its cell in this column names, or `kNone`.
  std::vector<TaxonId> named_by(const Sheet& sheet, std::size_t column) const {
    std::vector<TaxonId> named;
    named.reserve(sheet.rows.size());
    for (const Sheet::Row& row : sheet.rows) {
      const auto found = exact_.find(row.cells[column]);
      const auto alike = loose_.find(identifier_form(row.cells[column]));
      named.push_back(found != exact_.end() ? found->second
                                            : (alike != loose_.end() ? alike->second : kNone));
    }
    return named;
  }

 private:
  std::unordered_map<std::string, TaxonId> exact_;
  std::unordered_map<std::string, TaxonId> loose_;
};

/// For each row, its taxon by the column that names the most. Of equals the one with a heading
/// wins, since one without may only count the rows.
std::vector<TaxonId> taxa_of_rows(const Sheet& sheet, const Taxa& taxa) {
  const TaxonFinder finder(taxa);
  std::vector<TaxonId> best;
  std::pair<std::size_t, bool> most{0, true};
  for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
    std::vector<TaxonId> named = finder.named_by(sheet, column);
    std::vector<bool> is_named(taxa.size());
    for (const TaxonId taxon : named) {
      if (taxon != kNone) is_named[taxon] = true;
    }
    const std::pair merit{static_cast<std::size_t>(std::ranges::count(is_named, true)),
                          !sheet.columns[column].empty()};
    if (merit <= most) continue;
    most = merit;
    best = std::move(named);
  }
  if (most.first > 0) return best;
  throw InputError({sheet.file},
                   fmt::format("no row names a taxon, and rows never join by order; add a column "
                               "with names such as {}",
                               excerpt(taxa.name(0))));
}

}  // namespace

Factor taxon_factor(const std::string& path, const std::string& column, const Taxa& taxa,
                    const Context& context) {
  constexpr std::size_t kMostNamed = 5;
  constexpr std::size_t kMostColumnsNamed = 20;
  const Sheet sheet = read_sheet(path, std::vector{column}, context);
  const std::optional<std::size_t> place = find_column(sheet.columns, column);
  if (!place) {
    throw InputError({sheet.file},
                     fmt::format("no column is headed {}; choose among {}", excerpt(column),
                                 listed(sheet.columns, kMostColumnsNamed)));
  }
  const std::vector<TaxonId> taxon_of_row = taxa_of_rows(sheet, taxa);
  Levels levels;
  Labels values(taxa.size(), kNone);
  std::vector<std::size_t> lines(taxa.size());
  std::vector<bool> has_row(taxa.size());
  for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
    const Sheet::Row& row = sheet.rows[i];
    const TaxonId taxon = taxon_of_row[i];
    if (taxon == kNone) continue;
    has_row[taxon] = true;
    if (row.is_missing(*place)) continue;
    const Index value = levels.of(sheet, row, *place);
    if (values[taxon] != kNone && values[taxon] != value) {
      throw InputError({sheet.file, row.line},
                       fmt::format("{} has another {} on line {}; keep one",
                                   excerpt(taxa.name(taxon)), excerpt(column), lines[taxon]));
    }
    values[taxon] = value;
    lines[taxon] = row.line;
  }
  std::vector<std::string> absent;
  for (TaxonId taxon = 0; taxon < taxa.size(); ++taxon) {
    if (!has_row[taxon]) absent.push_back(taxa.name(taxon));
  }
  if (!absent.empty()) {
    context.warn(at({sheet.file}, fmt::format("there is no row for {}: {}",
                                              counted(absent.size(), "taxon", "taxa"),
                                              listed(absent, kMostNamed))));
  }
  return {std::move(levels.names), std::move(values)};
}

}  // namespace treeatlas
