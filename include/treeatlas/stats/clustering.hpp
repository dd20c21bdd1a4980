#pragma once

// Clusters among points: how they are scored, the methods that find them, the search for the best,
// and the outliers that belong to none. Statistics take a square, symmetric matrix of distances
// without NA, from `square_matrix`.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {

/// For each point, its cluster, from 0.
using Labels = std::vector<Index>;

/// Renumbers the clusters in order of their first points, so equal clusterings have equal labels.
Labels in_order_of_appearance(std::span<const Index> labels);

/// The number of points in each cluster.
std::vector<std::size_t> cluster_sizes(std::span<const Index> labels);

/// The sum of the `counts` in each cluster.
std::vector<std::size_t> sums_by(std::span<const Index> labels,
                                 std::span<const std::size_t> counts);

/// A row for each clustering, with each point's (b - a) / max(a, b), where a is the point's
/// mean distance within its cluster and b its least mean distance to another; a point alone in its
/// cluster counts 0 (Rousseeuw 1987). One pass over the distances serves all the clusterings.
Matrix silhouettes(const Matrix& distances, std::span<const Labels> clusterings,
                   const Context& context = default_context());
std::vector<double> mean_silhouettes(const Matrix& distances, std::span<const Labels> clusterings,
                                     const Context& context = default_context());

/// H(X|Y) + H(Y|X) in bits (Meila 2007): 0 if and only if the clusterings are the same.
double variation_of_information(std::span<const Index> first, std::span<const Index> second);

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

/// How spectral clustering weighs the link between two points.
enum class Affinity : std::uint8_t {
  /// 1 between a point and each of its 10 nearest neighbours.
  kNeighbours,
  /// The diffusion map's kernel, with 0 from a point to itself.
  kGaussian,
};

/// How hierarchical clustering measures the distance between two clusters.
enum class Linkage : std::uint8_t { kAverage, kComplete, kSingle, kWard };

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

inline constexpr std::size_t kIsolationNeighbours = 10;

struct Outliers {
  /// Each point's distance to its 10th nearest neighbour (a nearer one, among under 31 points).
  std::vector<double> isolation;
  /// The upper quartile of those plus three interquartile ranges, and at least 1.75 times their
  /// median: where most points are equally isolated, a little more means nothing.
  double fence = kNA;
  /// The points beyond the fence, except those with enough company to be a cluster within the
  /// fence or within half their isolation.
  std::vector<bool> is_outlier;
};

/// `counts[i]` is the number of trees that point i stands for. Under 8 points have no outliers.
Outliers find_outliers(const Matrix& distances, std::span<const std::size_t> counts,
                       const Context& context = default_context(), double least_fence = 0);

/// The isolation of a new point, from its distances to the others, of which any may be NA.
/// Infinite if too few are known.
double isolation_among(std::span<const double> row);

/// The same rule for such a point, given the `fence` and the `counts` of the others. They must
/// be company enough without it, or it would be in while they are out.
bool is_outlier_among(std::span<const double> row, std::span<const std::size_t> counts,
                      double fence);

}  // namespace treeatlas
