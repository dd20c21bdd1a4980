#include "structure/chance_clusters.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "points/measure.hpp"
#include "points/shuffled_names.hpp"
#include "space/drivers.hpp"
#include "stats/cluster_gaps.hpp"
#include "stats/descriptive.hpp"
#include "stats/undefined.hpp"
#include "structure/peaks.hpp"
#include "treeatlas/metrics/registry.hpp"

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
    result.add(with_names_shuffled(trees[i], random));
  return result;
}

bool lacks_taxa(const Points& points) {
  return points.trees && points.metric->options.shared_taxa &&
         !points.trees_of_sample().all_have_same_taxa();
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

/// Whether two clusters are each mostly of a topology of its own.
bool differ_in_topology(const Labels& labels, const Points& points, const Context& context) {
  constexpr double kMostly = 0.8;
  const Labels topology_of =
      distinct_topologies(points.trees_of_sample(), points.metric->options.rooted, context.quiet())
          .of_tree;
  const std::vector<std::size_t> sizes = sums_by(labels, points.counts);
  std::map<std::pair<Index, Index>, double> held;
  std::set<Index> main_topologies;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const double trees = held[{labels[i], topology_of[i]}] += static_cast<double>(points.counts[i]);
    if (trees > kMostly * static_cast<double>(sizes[labels[i]]))
      main_topologies.insert(topology_of[i]);
  }
  return main_topologies.size() > 1;
}

/// The number of peaks among the fullest `copies` of the sample.
std::size_t peaks_among(const Topologies& copies, const Points& points, const Context& context) {
  // A peak needs 10 trees. These clusters were already found large enough with 3, so each tree
  // counts four times.
  constexpr std::size_t kTimes = 4;
  const bool rooted = points.metric->options.rooted;
  const TreeSet trees = points.trees_of_sample().subset(copies.first_tree);
  const Topologies distinct = distinct_topologies(trees, rooted, context.quiet());
  std::vector<std::size_t> counts =
      sums_by(distinct.of_tree, sums_by(copies.of_tree, points.counts));
  for (std::size_t& count : counts) count *= kTimes;
  return find_peaks(trees, distinct, counts, rooted, context).size();
}

}  // namespace

std::optional<Check> check_shuffled_names(ClusterSearch& search, const Points& points,
                                          std::uint64_t seed, const Context& context) {
  if (!lacks_taxa(points)) return {};
  const TreeSet trees = points.trees_of_sample();
  if (mean_shared_taxa(trees) > kFewSharedTaxa) return {};
  std::vector<ClusterSearch> by_chance(kShuffles);
  parallel_for(context, kShuffles, [&](std::size_t i) {
    const Context serial = context.serial();
    Points own = find_points(shuffled(trees, {seed, i}), *points.metric, Repeats::kMerged, serial);
    measure_sample(own, Incomparable::kEstimate, serial);
    by_chance[i] = search_clusters(own.distances, own.counts, seed, serial);
  });
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < search.trials.size(); ++i) {
    const ClusterTrial& trial = search.trials[i];
    if (trial.admissible &&
        trial.silhouette > std::max(kReasonableSilhouette, reach_of_chance(by_chance, trial.k)) &&
        (!best || trial.silhouette > search.trials[*best].silhouette))
      best = i;
  }
  if (best) search.best = best;
  return Check{
      "shuffled_names",
      "a silhouette beyond the reach of the same trees with their leaves' names shuffled",
      search.silhouette(),
      reach_of_chance(by_chance, search.best_k()),
      best.has_value(),
      "the trees share so few taxa that they divide as well with their leaves' names shuffled"};
}

std::optional<Check> check_prunings(const ClusterTrial& best, const Points& points,
                                    const Context& context) {
  if (!lacks_taxa(points)) return {};
  const Topologies copies = fullest_copies(points.trees_of_sample(), points.distances);
  const std::vector<Index>& kept = copies.first_tree;
  if (kept.size() == best.labels.size()) return {};
  const Labels own = in_order_of_appearance(pick(best.labels, kept));
  const double silhouette =
      kept.size() >= kFewestToCluster && std::ranges::max(own) > 0
          ? mean_silhouettes(points.distances.among(kept), {&own, 1}, context).front()
          : kNA;
  return Check{"prunings",
               "such a silhouette, or a peak in each cluster, with the prunings of a topology "
               "counted once",
               silhouette,
               kReasonableSilhouette,
               silhouette > kReasonableSilhouette ||
                   peaks_among(copies, points, context) > std::ranges::max(best.labels),
               "that comes from counting the prunings of a topology as different trees"};
}

std::optional<Check> check_gap(const ClusterTrial& best, const Points& points,
                               const Context& context) {
  // Only a skewed cloud passes a silhouette of 0.7 when it is cut, and it seldom passes 0.8.
  constexpr double kReachOfOneCloud = 0.8;
  if (best.silhouette > kReachOfOneCloud) return {};
  const double deviations = strength_of(best.silhouette) == Strength::kStrong ? 1 : 2.2;
  const std::size_t parts =
      parts_between_gaps(points.distances, best.labels, points.counts, deviations);
  // Under a metric of lengths, different topologies meet where an edge shrinks to nothing.
  const bool are_topologies =
      parts == 1 && points.trees && differ_in_topology(best.labels, points, context);
  return Check{"gap",
               "a gap in the density of trees between the clusters, or a topology for each",
               static_cast<double>(parts),
               2,
               parts > 1 || are_topologies,
               "no gap parts the groups, as when one stretched cloud is cut up"};
}

}  // namespace treeatlas
