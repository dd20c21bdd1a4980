#pragma once

// One clustering, or one map, of the trees that the metric tells apart. Each tree gets the result
// of its first copy.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/stats/embeddings.hpp"
#include "treeatlas/stats/map_quality.hpp"

namespace treeatlas {

struct ClusterOptions {
  enum class Method : std::uint8_t { kKMedoids, kKMeans, kMinimax };

  MetricChoice metric;
  Method method = Method::kKMedoids;
  std::size_t k = 2;
  std::uint64_t seed = kDefaultSeed;
};

struct Clustering {
  MetricChoice metric;
  std::vector<std::string> caveats;
  /// The columns tree and cluster, from 1.
  Table labels;
  /// Means for k-means under a metric that has them, and otherwise medoids.
  TreeSet centres;
  double silhouette = kNA;
  /// Summed distances to the medoids, summed squares for k-means, or the last merge's height.
  double cost = kNA;
};

Clustering cluster_trees(const TreeSet& trees, const ClusterOptions& options,
                         const Context& context = {});

struct MapOptions {
  enum class Method : std::uint8_t { kPcoa, kLandmarks, kBourgain };

  MetricChoice metric;
  Method method = Method::kPcoa;
  /// Bourgain's embedding sets its own.
  std::size_t dimensions = 2;
  /// Trees; if there are none, landmarks are chosen far apart.
  std::vector<Index> landmarks;
  std::uint64_t seed = kDefaultSeed;
};

struct Mapping {
  MetricChoice metric;
  std::vector<std::string> caveats;
  /// The columns tree, axis1, axis2...
  Table coordinates;
  std::vector<std::string> landmarks;
  MapQuality quality;
  Stretch stretch;
};

Mapping map_trees(const TreeSet& trees, const MapOptions& options, const Context& context = {});

}  // namespace treeatlas
