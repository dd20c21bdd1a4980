#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "treeatlas/stats/cluster_methods.hpp"

namespace treeatlas {

/// Kaufman & Rousseeuw's (1990) reading of a mean silhouette.
enum class Strength : std::uint8_t { kNone, kWeak, kReasonable, kStrong };

/// Clusters need a mean silhouette above this.
inline constexpr double kReasonableSilhouette = 0.5;

/// Strong above 0.7, reasonable above 0.5, weak above 0.25.
Strength strength_of(double silhouette);
std::string_view name_of(Strength structure);

/// The rule for how small a cluster may be. Anything smaller is an outlier, and not structure.
class SmallestCluster {
 public:
  /// `counts[i]` is the number of trees that point i stands for.
  explicit SmallestCluster(std::span<const std::size_t> counts);

  /// 3 points or 2% of them, whichever is more.
  std::size_t points() const { return points_; }
  /// Fewer points will do if they stand for 10 trees and 5% of them, as when a chain sticks.
  bool admits(std::size_t points, std::size_t trees) const {
    return points >= points_ || trees >= trees_;
  }

 private:
  std::size_t points_;
  std::size_t trees_;
};

struct ClusterSearch {
  /// Empty if there are too few points to cluster.
  std::vector<ClusterTrial> trials;
  /// The admissible trial with the highest silhouette.
  std::optional<std::size_t> best;

  double silhouette() const { return best ? trials[*best].silhouette : kNA; }
  std::size_t best_k() const { return best ? trials[*best].k : 1; }
};

inline constexpr std::size_t kMostClusters = 12;
inline constexpr std::size_t kFewestToCluster = 6;

/// From 2 to `kMostClusters`, as far as the points allow three to a cluster.
std::vector<std::size_t> usual_ks(std::size_t points);

/// Sets the trials' silhouettes, and finds the best.
ClusterSearch score_trials(const Matrix& distances, std::span<const std::size_t> counts,
                           std::vector<ClusterTrial> trials,
                           const Context& context = default_context());

/// Tries k-medoids, k-means, spectral clustering and minimax linkage at the usual ks (Smith 2022).
ClusterSearch search_clusters(const Matrix& distances, std::span<const std::size_t> counts,
                              std::uint64_t seed, const Context& context = default_context());

}  // namespace treeatlas
