#include "treeatlas/stats/clustering.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace treeatlas {
namespace {

constexpr std::size_t kFewestInCluster = 3;
constexpr std::size_t kFewestTrees = 10;

std::size_t percent_of(std::size_t total, std::size_t percent) {
  return (total * percent + 99) / 100;
}

bool is_admissible(const Labels& labels, std::span<const std::size_t> counts) {
  const SmallestCluster smallest(counts);
  const std::vector<std::size_t> points = cluster_sizes(labels);
  const std::vector<std::size_t> trees = sums_by(labels, counts);
  for (std::size_t cluster = 0; cluster < points.size(); ++cluster) {
    if (!smallest.admits(points[cluster], trees[cluster])) return false;
  }
  return true;
}

}  // namespace

Strength strength_of(double silhouette) {
  if (silhouette > 0.7) return Strength::kStrong;
  if (silhouette > kReasonableSilhouette) return Strength::kReasonable;
  return silhouette > 0.25 ? Strength::kWeak : Strength::kNone;
}

std::string_view name_of(Strength structure) {
  constexpr std::array<std::string_view, 4> kNames{"none", "weak", "reasonable", "strong"};
  return kNames[static_cast<std::size_t>(structure)];
}

SmallestCluster::SmallestCluster(std::span<const std::size_t> counts)
    : points_(std::max(kFewestInCluster, percent_of(counts.size(), 2))),
      trees_(std::max(kFewestTrees, percent_of(std::reduce(counts.begin(), counts.end()), 5))) {}

std::vector<std::size_t> usual_ks(std::size_t points) {
  std::vector<std::size_t> ks;
  for (std::size_t k = 2; k <= kMostClusters && k * kFewestInCluster <= points; ++k)
    ks.push_back(k);
  return ks;
}

ClusterSearch search_clusters(const Matrix& distances, std::span<const std::size_t> counts,
                              std::uint64_t seed, const Context& context) {
  const std::vector<std::size_t> ks = usual_ks(distances.rows());
  if (ks.empty()) return {};
  std::vector<ClusterTrial> trials;
  for (const ClusterMethod method : {ClusterMethod::kKMedoids, ClusterMethod::kKMeans,
                                     ClusterMethod::kSpectral, ClusterMethod::kMinimax}) {
    std::ranges::move(run_clustering(distances, method, ks, {seed}, context),
                      std::back_inserter(trials));
  }
  return score_trials(distances, counts, std::move(trials), context);
}

ClusterSearch score_trials(const Matrix& distances, std::span<const std::size_t> counts,
                           std::vector<ClusterTrial> trials, const Context& context) {
  std::ranges::stable_sort(trials, {}, &ClusterTrial::k);
  ClusterSearch search{std::move(trials)};
  std::vector<Labels> clusterings;
  for (const ClusterTrial& trial : search.trials) clusterings.push_back(trial.labels);
  const std::vector<double> silhouettes = mean_silhouettes(distances, clusterings, context);
  for (std::size_t i = 0; i < search.trials.size(); ++i) {
    ClusterTrial& trial = search.trials[i];
    if (trial.k == 1) continue;
    trial.silhouette = silhouettes[i];
    trial.admissible = is_admissible(trial.labels, counts);
    if (trial.admissible && (!search.best || trial.silhouette > search.silhouette()))
      search.best = i;
  }
  return search;
}

}  // namespace treeatlas
