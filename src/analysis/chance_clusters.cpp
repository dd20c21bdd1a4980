#include "chance_clusters.hpp"

#include <algorithm>
#include <cmath>

#include "shuffled_names.hpp"
#include "treeatlas/metrics/registry.hpp"
#include "treeatlas/space/drivers.hpp"
#include "treeatlas/stats/descriptive.hpp"
#include "treeatlas/stats/undefined.hpp"

namespace treeatlas {
namespace {

/// Pairs that share more taxa on average do not reach a silhouette of 0.5 by chance.
constexpr double kFewSharedTaxa = 10;
/// Chance gives fewer trees higher silhouettes, so a sample errs on the safe side.
constexpr std::size_t kMostShuffled = 150;
constexpr std::size_t kShuffles = 20;
constexpr double kDeviations = 3;

double mean_shared_taxa(const TreeSet& trees) {
  const auto pairs = [](std::size_t count) {
    return static_cast<double>(count) * (static_cast<double>(count) - 1);
  };
  double shared = 0;
  for (const std::size_t count : trees.taxon_counts()) shared += pairs(count);
  return shared / pairs(trees.size());
}

TreeSet shuffled(const TreeSet& trees, RandomStream random) {
  TreeSet result = trees.empty_copy();
  for (const Index i : random.sample(trees.size(), kMostShuffled))
    result.add(with_names_shuffled(trees[i], random), trees.info(i));
  return result;
}

ClusterSearch search_of(const TreeSet& trees, const MetricChoice& metric, std::uint64_t seed) {
  const Context serial{.threads = 1};
  const Topologies distinct = distinct_under(metric, trees, serial);
  Matrix distances = square_matrix(
      *measure(trees.subset(distinct.first_tree), metric.name, metric.options, serial), serial, "");
  estimate_undefined(distances);
  return search_clusters(distances, cluster_sizes(distinct.of_tree), seed, serial);
}

/// The silhouette that chance seldom passes with `k` clusters or fewer.
double reach_of_chance(std::span<const ClusterSearch> searches, std::size_t k) {
  std::vector<double> best(searches.size());
  for (std::size_t i = 0; i < searches.size(); ++i) {
    for (const ClusterTrial& trial : searches[i].trials) {
      if (trial.admissible && trial.k <= k) best[i] = std::max(best[i], trial.silhouette);
    }
  }
  const double deviation = standard_error(best) * std::sqrt(static_cast<double>(best.size()));
  return mean_of(best) + kDeviations * deviation;
}

}  // namespace

void discount_chance(ClusterSearch& search, const TreeSet& points, const MetricChoice& metric,
                     std::uint64_t seed, const Context& context) {
  if (!search.finds_clusters() || !metric.options.shared_taxa || points.all_have_same_taxa() ||
      mean_shared_taxa(points) > kFewSharedTaxa)
    return;
  std::vector<ClusterSearch> by_chance(kShuffles);
  parallel_for(context, kShuffles, [&](std::size_t i) {
    by_chance[i] = search_of(shuffled(points, {seed, i}), metric, seed);
  });
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < search.trials.size(); ++i) {
    const ClusterTrial& trial = search.trials[i];
    if (trial.admissible && structure_of(trial.silhouette) >= Structure::kReasonable &&
        trial.silhouette > reach_of_chance(by_chance, trial.k) &&
        (!best || trial.silhouette > search.trials[*best].silhouette))
      best = i;
  }
  search.is_by_chance = !best;
  if (best) search.best = best;
}

}  // namespace treeatlas
