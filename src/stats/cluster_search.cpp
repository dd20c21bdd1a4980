#include "treeatlas/stats/cluster_search.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "treeatlas/stats/hierarchical.hpp"
#include "treeatlas/stats/k_medoids.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kFewestPoints = 3;
constexpr std::size_t kFewestTrees = 10;

std::size_t percent_of(std::size_t total, std::size_t percent) {
  return (total * percent + 99) / 100;
}

bool is_admissible(const Labels& labels, std::span<const std::size_t> counts) {
  const SmallestCluster smallest(counts);
  const std::vector<std::size_t> points = cluster_sizes(labels);
  std::vector<std::size_t> trees(points.size());
  for (std::size_t i = 0; i < labels.size(); ++i) trees[labels[i]] += counts[i];
  for (std::size_t cluster = 0; cluster < points.size(); ++cluster) {
    if (!smallest.admits(points[cluster], trees[cluster])) return false;
  }
  return true;
}

}  // namespace

Structure structure_of(double silhouette) {
  if (silhouette > 0.7) return Structure::kStrong;
  if (silhouette > 0.5) return Structure::kReasonable;
  return silhouette > 0.25 ? Structure::kWeak : Structure::kNone;
}

std::string_view name_of(Structure structure) {
  constexpr std::array<std::string_view, 4> kNames{"none", "weak", "reasonable", "strong"};
  return kNames[static_cast<std::size_t>(structure)];
}

SmallestCluster::SmallestCluster(std::span<const std::size_t> counts)
    : points_(std::max(kFewestPoints, percent_of(counts.size(), 2))),
      trees_(std::max(kFewestTrees, percent_of(std::reduce(counts.begin(), counts.end()), 5))) {}

ClusterSearch search_clusters(const Matrix& distances, std::span<const std::size_t> counts,
                              std::uint64_t seed, const Context& context) {
  std::vector<std::size_t> ks;
  for (std::size_t k = 2; k <= kMostClusters && k * kFewestPoints <= distances.rows(); ++k) {
    ks.push_back(k);
  }
  ClusterSearch search;
  if (ks.empty()) return search;

  const std::vector<Medoids> medoids = k_medoids(distances, ks, seed, context);
  const std::vector<Merge> merges = minimax_linkage(distances, context);
  std::vector<Labels> clusterings;
  for (std::size_t i = 0; i < ks.size(); ++i) {
    search.trials.push_back({"kmedoids", ks[i], in_order_of_appearance(medoids[i].labels)});
    search.trials.push_back({"minimax", ks[i], cut_hierarchy(merges, ks[i])});
  }
  for (const ClusterTrial& trial : search.trials) clusterings.push_back(trial.labels);
  const std::vector<double> silhouettes = mean_silhouettes(distances, clusterings, context);
  for (std::size_t i = 0; i < search.trials.size(); ++i) {
    ClusterTrial& trial = search.trials[i];
    trial.silhouette = silhouettes[i];
    trial.admissible = is_admissible(trial.labels, counts);
    if (trial.admissible && (!search.best || trial.silhouette > search.silhouette()))
      search.best = i;
  }
  return search;
}

}  // namespace treeatlas
