#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "treeatlas/load/cohort.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/points/sampling.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/tree/group_splits.hpp"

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
};

/// The cohort's groups, each worth the units among its `independent` trees.
TreeGroups groups_of(const Cohort& cohort, std::span<const Index> independent);

struct CladeDifference : SplitTally {
  /// The two groups that it best tells apart.
  Index high = 0;
  Index low = 0;
  /// Twice the standard deviation of the frequency among the groups, by their informative trees.
  double separation = 0;
  /// Whether it is fit for a verdict to name: see docs/clades.md.
  bool is_clear = false;

  double difference() const { return high == low ? kNA : frequencies[high] - frequencies[low]; }
};

/// What tells groups of trees apart, the most telling first.
struct CladeContrast {
  std::vector<std::string> groups;
  std::vector<std::size_t> group_sizes;
  /// By taxon id.
  std::vector<std::string> taxon_names;
  std::vector<CladeDifference> clades;
  std::vector<TaxonMovement> taxa;
  std::vector<std::string> caveats;
};

struct ContrastOptions {
  bool rooted = false;
  bool with_taxa = false;
};

CladeContrast contrast_clades(const TreeSet& trees, const TreeGroups& groups,
                              const ContrastOptions& options, const Context& context = default_context());

struct CladesOptions {
  /// For finding clusters, and whether the trees are rooted.
  MetricChoice metric;
  CohortOptions cohort;
  /// The groups are the clusters of `explore`, as they are for one run without a column of groups.
  bool clusters = false;
  std::size_t top = SIZE_MAX;
  std::uint64_t seed = kDefaultSeed;
  /// For finding clusters.
  SampleOptions sample;
};

CladeContrast find_clades(const TreeSet& trees, const CladesOptions& options,
                          const Context& context = default_context());

/// A sentence that names the top clades; nothing if there are no two groups, or no splits.
std::string on_clades(const CladeContrast& contrast);
std::vector<std::string> verdict(const CladeContrast& contrast);
/// See docs/clades.md.
Table clade_table(const CladeContrast& contrast);
Table taxon_table(const CladeContrast& contrast);
std::string to_json(const CladeContrast& contrast, const Provenance& provenance);

}  // namespace treeatlas
