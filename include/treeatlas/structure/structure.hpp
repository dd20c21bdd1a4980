#pragma once

// Are there groups among these trees? Every command that asks gets its answer from one function,
// `find_structure`, and words it from the checks that are returned here.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

/// One test that clusters had to pass.
struct Check {
  /// As in the JSON, such as "silhouette".
  std::string_view name;
  /// What is required, for a methods paragraph: "a mean silhouette above 0.5".
  std::string requirement;
  double statistic = kNA;
  double limit = kNA;
  bool passed = false;
  /// If it fails clusters whose silhouette is high, this says why that is misleading.
  std::string_view objection;
};

/// The groups among some `Points`.
struct Structure {
  /// What shows the clusters, if there are any: splits that go together (docs/methods.md), or a
  /// division of the distances with a high silhouette.
  enum class Evidence : std::uint8_t { kNone, kCamps, kSilhouette };

  Evidence evidence = Evidence::kNone;
  /// For each point of the sample, until `place_others` gives them for every point.
  Outliers outliers;
  /// Likewise: each one's cluster from 0, or `kNone` for an outlier. There is one cluster if no
  /// division passed the checks.
  Labels labels;
  /// For each cluster, its most central point.
  std::vector<Index> medoids;
  /// The points that were clustered, which are the sample without its outliers.
  std::vector<Index> clustered;
  /// Every division of their distances that was tried.
  ClusterSearch search;
  /// Each one's silhouette in the camps, or else in the best division; and the mean of those.
  std::vector<double> silhouettes;
  double silhouette = kNA;
  /// Those for camps and then those for the best division, each up to the first that fails.
  std::vector<Check> checks;
  std::size_t deciding = 0;
  /// If the clusters are camps: each tree's, or `kNone` if it fits two equally. Such a tree's point
  /// is labelled as the nearest camp. And the same for the two camps that are clearest.
  Labels camps;
  Labels first_two_camps;

  bool has_clusters() const { return evidence != Evidence::kNone; }
  const Check& deciding_check() const { return checks[deciding]; }
  /// At least reasonable if there are clusters, and less if there are none.
  Strength strength() const;
};

}  // namespace treeatlas
