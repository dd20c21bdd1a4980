#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/points/points.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/stats/cluster_search.hpp"

namespace treeatlas {

struct ClusterOptions {
  std::vector<ClusterMethod> methods{ClusterMethod::kKMedoids};
  /// Empty for the usual range.
  std::vector<std::size_t> ks{2};
  Affinity affinity = Affinity::kNeighbours;
  /// If not empty, a table whose column `by` is another clustering of the trees.
  std::string against;
  std::string by = "cluster";
  std::uint64_t seed = kDefaultSeed;
};

/// Each tree gets the cluster of its point.
struct Clustering {
  std::optional<MetricChoice> metric;
  std::vector<std::string> caveats;
  ClusterSearch search;
  /// The trial with the highest silhouette, among those without a tiny cluster if there are any.
  std::size_t best = 0;
  /// The columns tree and cluster, from 1; for several methods, also the best of each.
  Table labels;
  /// Means for k-means under a metric that has them, and otherwise medoids.
  TreeSet centres;
  /// The variation of information between the best of every two methods, and the table's
  /// clustering.
  Table agreement;

  /// That of the best trial.
  Structure structure() const {
    return search.best ? search.structure() : structure_of(search.trials[best].silhouette);
  }
};

Clustering cluster(const Points& points, const ClusterOptions& options,
                   const Context& context = default_context());

/// A row for each trial.
Table trial_table(std::span<const ClusterTrial> trials);

}  // namespace treeatlas
