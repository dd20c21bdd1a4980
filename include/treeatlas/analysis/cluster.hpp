#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/base/table.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/structure/structure.hpp"

namespace treeatlas {

struct ClusterOptions {
  /// With none, the camps if there are as many as `ks` asks for, and otherwise k-medoids.
  std::vector<ClusterMethod> methods;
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
  /// Every division tried, and the checks that the best of them passed or failed.
  Structure structure;
  /// The trial with the highest silhouette, among those without a tiny cluster if there are any.
  std::size_t best = 0;
  /// The columns tree and cluster, from 1; for several methods, also the best of each.
  Table labels;
  /// Means for k-means under a metric that has them, and otherwise medoids. A matrix has only
  /// their names.
  std::optional<TreeSet> centres;
  std::vector<std::string> centre_names;
  /// The variation of information between the best of every two methods, and the table's
  /// clustering.
  Table agreement;
  /// If the trees were too many for all their pairs. The trials are then of the sample.
  std::optional<Sampling> sampling;

  /// That of the best trial.
  Strength strength() const;
};

Clustering cluster(Points points, ClusterOptions options,
                   const Context& context = default_context());

/// A row for each trial.
Table trial_table(std::span<const ClusterTrial> trials);

std::string to_json(const Clustering& result, const Provenance& provenance);

}  // namespace treeatlas
