#pragma once

// Are there groups among these trees? Every command that asks gets its answer from one function,
// `find_structure`, and words it from the checks that are returned here.

#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/stats/cluster_search.hpp"
#include "treeatlas/stats/outliers.hpp"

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

/// A common topology, with those that a chain of single rearrangements links to it.
struct Peak {
  /// One that has that topology.
  Index tree = 0;
  double share = 0;
};

/// The groups among some `Points`.
struct Structure {
  /// For each point of the sample, until `place_others` gives them for every point.
  Outliers outliers;
  /// Likewise: each one's cluster from 0, or `kNone` for an outlier. There is one cluster if no
  /// division passed the checks.
  Labels labels;
  /// For each cluster, its most central point.
  std::vector<Index> medoids;
  /// The points that were clustered, which are the sample without its outliers.
  std::vector<Index> clustered;
  /// Every division of those that was tried, and each point's silhouette in the best.
  ClusterSearch search;
  std::vector<double> silhouettes;
  /// In the order in which they were made. They stop at the first that fails.
  std::vector<Check> checks;
  /// If there are no clusters, but a few distant topologies hold most of the trees.
  std::vector<Peak> peaks;

  bool has_clusters() const { return checks.back().passed; }
  /// The check that failed, or else the silhouette.
  const Check& deciding_check() const;
  /// That of the best silhouette, or none if a later check explained it away.
  Strength strength() const;
};

}  // namespace treeatlas
