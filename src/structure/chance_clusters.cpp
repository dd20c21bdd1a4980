#include "structure/chance_clusters.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "structure/islands.hpp"
#include "points/shuffled_names.hpp"
#include "treeatlas/metrics/registry.hpp"
#include "space/drivers.hpp"
#include "stats/cluster_gaps.hpp"
#include "stats/descriptive.hpp"
#include "stats/undefined.hpp"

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

void compare_with_shuffled(ClusterSearch& search, const TreeSet& points, const MetricChoice& metric,
                           std::uint64_t seed, const Context& context) {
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
  if (best) {
    search.best = best;
  } else {
    search.doubt =
        "the trees share so few taxa that they divide as well with their leaves' names shuffled";
  }
}

/// Trees that agree on all that they share are repeats of one topology, and inflate a silhouette.
bool rests_on_prunings(const Labels& labels, const Searched& among, const Context& context) {
  const Topologies copies = fullest_copies(among.points, among.distances);
  const std::vector<Index>& kept = copies.first_tree;
  if (kept.size() == labels.size()) return false;
  const Labels own = in_order_of_appearance(pick(labels, kept));
  if (kept.size() >= kFewestToCluster && std::ranges::max(own) > 0 &&
      structure_of(mean_silhouettes(among.distances.among(kept), {&own, 1}, context).front()) >=
          Structure::kReasonable)
    return false;
  // The clusters have been found large enough, so three trees may stand for an island's ten.
  const bool rooted = among.metric.options.rooted;
  const TreeSet trees = among.points.subset(kept);
  const Topologies distinct = distinct_topologies(trees, rooted, {.threads = context.threads});
  std::vector<std::size_t> counts =
      sums_by(distinct.of_tree, sums_by(copies.of_tree, among.counts));
  for (std::size_t& count : counts) count *= 4;
  return find_islands(trees, distinct, counts, rooted, context).size() <= std::ranges::max(labels);
}

/// Whether two clusters are each mostly of a topology of its own.
bool differ_in_topology(const Labels& labels, const Searched& among, const Context& context) {
  constexpr double kMostly = 0.8;
  const Context quiet{.threads = context.threads};
  const Labels topology_of =
      distinct_topologies(among.points, among.metric.options.rooted, quiet).of_tree;
  const std::vector<std::size_t> sizes = sums_by(labels, among.counts);
  std::map<std::pair<Index, Index>, double> held;
  std::set<Index> main_topologies;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const double trees = held[{labels[i], topology_of[i]}] += static_cast<double>(among.counts[i]);
    if (trees > kMostly * static_cast<double>(sizes[labels[i]]))
      main_topologies.insert(topology_of[i]);
  }
  return main_topologies.size() > 1;
}

/// Only a skewed cloud passes a silhouette of 0.7 when it is cut, and it seldom passes 0.8.
bool is_one_cloud(const ClusterTrial& best, const Searched& among, const Context& context) {
  constexpr double kReachOfOneCloud = 0.8;
  const double deviations = structure_of(best.silhouette) == Structure::kStrong ? 1 : 2.2;
  return best.silhouette <= kReachOfOneCloud &&
         !has_gap(among.distances, best.labels, among.counts, deviations) &&
         !differ_in_topology(best.labels, among, context);
}

}  // namespace

void discount_chance(ClusterSearch& search, const Searched& among, std::uint64_t seed,
                     const Context& context) {
  const MetricChoice& metric = among.metric;
  const bool lacks_taxa = metric.options.shared_taxa && !among.points.all_have_same_taxa();
  if (search.finds_clusters() && lacks_taxa && mean_shared_taxa(among.points) <= kFewSharedTaxa)
    compare_with_shuffled(search, among.points, metric, seed, context);
  if (!search.best || !search.finds_clusters()) return;
  const ClusterTrial& best = search.trials[*search.best];
  if (lacks_taxa && rests_on_prunings(best.labels, among, context)) {
    search.doubt = "that comes from counting the prunings of a topology as different trees";
  } else if (find_metric(metric.name).uses_lengths(metric.options) &&
             is_one_cloud(best, among, context)) {
    search.doubt = "no gap parts the groups, as when one stretched cloud is cut up";
  }
}

}  // namespace treeatlas
