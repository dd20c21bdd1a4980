#pragma once

// Which clades and taxa tell groups of trees apart, whether the groups are the user's or clusters.

#include "treeatlas/base/table.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/tree/support.hpp"

namespace treeatlas {

/// Splits rarer than this in every group are left out, as in MrBayes.
inline constexpr double kLeastSplitFrequency = 0.1;

struct TreeGroups {
  std::vector<std::string> names;
  /// `kNone` for a tree in none.
  Labels of_tree;
  /// Clusters are known to differ, however few their trees.
  bool are_clusters = false;
  /// For each group, how many independent trees or units it is worth; if empty, all its trees.
  std::vector<std::size_t> independent;
  /// Where neighbouring trees are alike, each clade is worth its own effective number of them.
  std::vector<TreeChain> chains;
  /// What sentences call the groups, if not their `names`.
  std::vector<std::string> short_names;
};

/// The cohort's groups, each worth its units, and with its `chains`.
TreeGroups groups_of(const Cohort& cohort, std::vector<TreeChain> chains);

struct CladeDifference : SplitTally {
  /// The two groups that it best tells apart.
  Index high = 0;
  Index low = 0;
  /// Twice the standard deviation of the frequency among the groups, by their informative trees.
  double separation = 0;
  /// For each group, how many independent trees its informative ones are worth.
  std::vector<double> effective;
  /// Whether it is fit for a verdict to name: see docs/methods.md.
  bool is_clear = false;

  double difference() const { return high == low ? kNA : frequencies[high] - frequencies[low]; }
};

/// An end of Jeffreys's 95% interval (Brown, Cai & DasGupta 2001) for the clade's frequency in a
/// group, at its effective size.
double interval_end(const CladeDifference& clade, std::size_t group, bool upper);

/// What tells groups of trees apart, the most telling first.
struct CladeContrast {
  std::vector<std::string> groups;
  /// What sentences call them.
  std::vector<std::string> short_names;
  std::vector<std::size_t> group_sizes;
  /// By taxon id.
  std::vector<std::string> taxon_names;
  std::vector<CladeDifference> clades;
  std::vector<TaxonMovement> taxa;
  std::vector<std::string> caveats;
  /// Tables list only so many clades. The verdict is always of them all.
  std::size_t most_listed = SIZE_MAX;

  std::span<const CladeDifference> listed_clades() const {
    return std::span(clades).first(std::min(most_listed, clades.size()));
  }
};

struct ContrastOptions {
  bool rooted = false;
  bool with_taxa = false;
};

CladeContrast contrast_clades(const TreeSet& trees, const TreeGroups& groups,
                              const ContrastOptions& options,
                              const Context& context = default_context());

/// The few clear clades that a verdict names.
std::vector<const CladeDifference*> named_clades(const CladeContrast& contrast);
/// The taxa of each of those.
std::vector<std::vector<std::string>> taxa_of_named_clades(const CladeContrast& contrast);
/// A sentence on how many independent trees each group is worth, or nothing if no chain's
/// neighbours are alike. `names` are those of the groups.
std::string on_effective_sizes(std::span<const TreeChain> chains,
                               std::span<const std::string> names);
/// A sentence that names the top clades; nothing if there are no two groups, or no splits.
std::string on_clades(const CladeContrast& contrast);
/// See docs/clades.md.
Table clade_table(const CladeContrast& contrast);
Table taxon_table(const CladeContrast& contrast);
}  // namespace treeatlas
