#include "load/taxon_sheet.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/name_rows.hpp"
#include "load/sheet_columns.hpp"

namespace treeatlas {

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
  const std::vector<const Sheet::Row*> rows = rows_of_names(sheet, taxa.names(), *place);
  Levels levels;
  Labels values(taxa.size(), kNone);
  std::vector<std::string> absent;
  for (TaxonId taxon = 0; taxon < taxa.size(); ++taxon) {
    if (rows[taxon] == nullptr) {
      absent.push_back(taxa.name(taxon));
    } else if (!rows[taxon]->is_missing(*place)) {
      values[taxon] = levels.of(sheet, *rows[taxon], *place);
    }
  }
  if (absent.size() == taxa.size()) {
    throw InputError({sheet.file},
                     fmt::format("no row names a taxon, and rows never join by order; add a column "
                                 "with names such as {}",
                                 excerpt(taxa.name(0))));
  }
  if (levels.names.empty()) {
    throw InputError(
        {sheet.file},
        fmt::format("no taxon has a value under {}; fill it in, or choose another column",
                    excerpt(column)));
  }
  if (!absent.empty()) {
    context.warn(at({sheet.file}, fmt::format("there is no row for {}: {}",
                                              counted(absent.size(), "taxon", "taxa"),
                                              listed(absent, kMostNamed))));
  }
  return {std::move(levels.names), std::move(values)};
}

}  // namespace treeatlas
