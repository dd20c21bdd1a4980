#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/stats/spectral.hpp"

namespace treeatlas {

enum class ClusterMethod : std::uint8_t {
  kKMedoids,
  kKMeans,
  kSpectral,
  kMinimax,
  kAverage,
  kComplete,
  kSingle,
  kWard,
  /// These come from the trees' splits, and cannot be run on distances.
  kCamps,
};

/// Of those that can be run, in the order of the enumerators.
const std::vector<std::string>& cluster_method_names();
const std::string& name_of(ClusterMethod method);

struct ClusterSettings {
  std::uint64_t seed = kDefaultSeed;
  Affinity affinity = Affinity::kNeighbours;
  /// k-means takes the first so many positive principal coordinates.
  std::size_t axes = 12;
  /// Of k-means, alone or as the last step of spectral clustering.
  std::size_t starts = 3;
};

struct ClusterTrial {
  ClusterMethod method = ClusterMethod::kKMedoids;
  std::size_t k = 0;
  /// In order of appearance.
  Labels labels;
  /// Summed distances to the medoids, summed squares to the means, or the last merge's height.
  double cost = kNA;
  /// Of k-medoids: one for each cluster.
  std::vector<Index> medoids;
  std::string caveat;
  double silhouette = kNA;
  /// Whether every cluster is large enough.
  bool admissible = false;
};

/// A clustering, not yet scored, for each of `ks`, which run from 1 to the number of points.
std::vector<ClusterTrial> run_clustering(const Matrix& distances, ClusterMethod method,
                                         std::span<const std::size_t> ks,
                                         const ClusterSettings& settings,
                                         const Context& context = default_context());

}  // namespace treeatlas
