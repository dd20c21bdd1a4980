// When each taxon first appears in the fossil record: from a table of those ages, of the taxa's
// ranges, or of single occurrences as the Paleobiology Database gives them.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "io/sheet.hpp"
#include "load/covariates.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using AgeHeadings = std::vector<std::string>;

class FossilTable {
 public:
  FossilTable(const TreeSet& trees, const std::string& path, const Context& context) {
    const AgeHeadings firsts{"first appearance", "fad"};
    const AgeHeadings greatest{"max age",      "max",        "max ma",          "maximum age",
                               "greatest age", "oldest age", "firstapp max ma", "early age"};
    const AgeHeadings least{"min age",   "min",          "min ma",          "minimum age",
                            "least age", "youngest age", "firstapp min ma", "late age"};
    AgeHeadings all = firsts;
    all.emplace_back("age");
    all.append_range(greatest);
    sheet_ = read_sheet(path, all, context);
    for (TaxonId taxon = 0; taxon < trees.taxa().size(); ++taxon)
      by_form_[plain_form(trees.taxa().name(taxon))].push_back(taxon);
    const std::optional<std::size_t> age = find_any_column(sheet_.columns, all);
    taxon_ = column_of_taxa(trees.taxa());
    if (!age || *age == taxon_) {
      throw InputError({sheet_.file},
                       "head the columns 'taxon' and 'age', or for occurrences 'max_age' and "
                       "'min_age'; ages count back from the present");
    }
    greatest_ = *age;
    are_firsts_ = find_any_column(sheet_.columns, firsts).has_value();
    if (age == find_any_column(sheet_.columns, greatest))
      least_ = find_any_column(sheet_.columns, least);
  }

  const std::string& file() const { return sheet_.file; }

  /// NA for a taxon without a row.
  std::vector<double> first_appearances(const Taxa& taxa, const Context& context) const {
    // With a row for each taxon, the two ages are the ends of its range, and not a margin of doubt.
    const bool has_bounds =
        least_ && (has_repeats() || plain_form(sheet_.columns[greatest_]).starts_with("firstapp"));
    std::vector<double> oldest(taxa.size(), kNA);
    std::vector<double> surely(taxa.size(), kNA);
    for (const Sheet::Row& row : sheet_.rows) {
      const std::optional<TaxonId> taxon = taxon_of(row.cells[taxon_], taxa);
      if (!taxon) continue;
      const double greatest = age_in(row, greatest_);
      const double least = least_ && !row.is_missing(*least_) ? age_in(row, *least_) : greatest;
      if (least > greatest) throw fault(row, "has a least age above its greatest; swap them");
      if (are_firsts_ && !std::isnan(oldest[*taxon]) && oldest[*taxon] != greatest)
        throw fault(row, "has another age above; give it one number");
      oldest[*taxon] = std::fmax(oldest[*taxon], greatest);
      surely[*taxon] = std::fmax(surely[*taxon], has_bounds ? least : greatest);
    }
    if (!are_firsts_ && (least_ || has_repeats())) context.notice(at({file()}, rule(has_bounds)));
    for (std::size_t i = 0; i < oldest.size(); ++i) oldest[i] = (oldest[i] + surely[i]) / 2;
    return oldest;
  }

 private:
  std::optional<TaxonId> taxon_of(const std::string& name, const Taxa& taxa) const {
    if (const std::optional<TaxonId> taxon = taxa.find(name)) return taxon;
    const auto alike = by_form_.find(plain_form(name));
    if (alike == by_form_.end() || alike->second.size() > 1) return std::nullopt;
    return alike->second.front();
  }

  /// The one that names the most taxa, since occurrences have several names at several ranks.
  std::size_t column_of_taxa(const Taxa& taxa) const {
    const AgeHeadings usual{"taxon", "taxa", "tip", "accepted name", "name", "species"};
    const auto taxa_in = [&](std::size_t column) {
      std::set<std::optional<TaxonId>> named{std::nullopt};
      for (const Sheet::Row& row : sheet_.rows) named.insert(taxon_of(row.cells[column], taxa));
      return named.size();
    };
    std::size_t best = find_any_column(sheet_.columns, usual).value_or(0);
    std::size_t most = taxa_in(best);
    for (std::size_t column = 0; column < sheet_.columns.size(); ++column) {
      if (const std::size_t named = taxa_in(column); named > most) {
        best = column;
        most = named;
      }
    }
    return best;
  }

  bool has_repeats() const {
    std::set<std::string> seen;
    return !std::ranges::all_of(sheet_.rows, [&](const Sheet::Row& row) {
      return row.cells[taxon_].empty() || seen.insert(plain_form(row.cells[taxon_])).second;
    });
  }

  InputError fault(const Sheet::Row& row, const std::string& complaint) const {
    return InputError({file(), row.line}, excerpt(row.cells[taxon_]) + " " + complaint);
  }

  double age_in(const Sheet::Row& row, std::size_t column) const {
    const std::optional<double> age = sheet_.number(row, row.cells[column]);
    if (!age)
      throw fault(row,
                  fmt::format("has the age {}; give it one number", excerpt(row.cells[column])));
    if (*age >= 0) return *age;
    throw fault(row, fmt::format("has the age {}; count back from the present, so that older is "
                                 "larger",
                                 *age));
  }

  std::string rule(bool has_bounds) const {
    const std::string& greatest = sheet_.columns[greatest_];
    if (has_bounds) {
      return fmt::format("a taxon first appears midway between its greatest {} and its greatest {}",
                         greatest, sheet_.columns[least_.value_or(greatest_)]);
    }
    return least_ ? "each taxon has one row, which is taken for its range, so it first appears at "
                    "its " +
                        greatest
                  : "a taxon first appears at its greatest " + greatest;
  }

  Sheet sheet_;
  std::map<std::string, std::vector<TaxonId>> by_form_;
  std::size_t taxon_ = 0;
  /// The column of ages, or of their upper bounds, and that of their lower bounds.
  std::size_t greatest_ = 0;
  std::optional<std::size_t> least_;
  /// Whether the heading says that the ages are first appearances, so that a taxon has only one.
  bool are_firsts_ = false;
};

}  // namespace

std::vector<double> read_first_appearances(const TreeSet& trees, const std::string& path,
                                           const Context& context) {
  const FossilTable table(trees, path, context);
  std::vector<double> ages = table.first_appearances(trees.taxa(), context);
  const std::vector<std::size_t> counts = trees.taxon_counts();
  for (TaxonId id = 0; id < ages.size(); ++id) {
    if (counts[id] == 0 || !std::isnan(ages[id])) continue;
    throw InputError(
        {table.file()},
        fmt::format("no row names {}; add it as the trees spell it, with age 0 if it is living",
                    excerpt(trees.taxa().name(id))));
  }
  return ages;
}

}  // namespace treeatlas
