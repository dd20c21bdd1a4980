#include "treeatlas/analysis/explore.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "commands/explore/disagreement.hpp"
#include "commands/explore/missing_taxa.hpp"
#include "load/covariates.hpp"
#include "load/genome_places.hpp"
#include "points/measure.hpp"
#include "stats/descriptive.hpp"
#include "stats/distortion.hpp"
#include "structure/find_structure.hpp"
#include "structure/rogue_sequences.hpp"
#include "tree/consensus.hpp"
#include "tree/several_tips.hpp"
#include "tree/topology_weights.hpp"

namespace treeatlas {
namespace {

void map_points(Exploration& result, const Matrix& distances, const Context& context) {
  const MapMethod method = result.options.map;
  const std::size_t dimensions = method == MapMethod::kTsne ? kMostTsneDimensions : kMostDimensions;
  result.map =
      draw_map(distances, {.method = method, .dimensions = dimensions, .seed = result.options.seed},
               true, context);
  measure_distortion(result.map, distances, PairSample::kMostPairs, context);
  score_views(result.map, distances, context);
  if (method != MapMethod::kPcoa) result.principal_map = principal_map(distances, context);
}

/// The map, the outliers and the clusters. The sample of the `points` ends without its outliers.
void map_and_cluster(Exploration& result, Points& points, const Context& context) {
  map_points(result, points.distances, context);
  Points sample = points.sampling ? points : Points();
  Structure& structure = result.structure =
      find_structure(points, {.seed = result.options.seed}, context);
  std::vector<Index> inliers = all_indices(structure.labels.size());
  std::erase_if(inliers, [&](Index i) { return structure.labels[i] == kNone; });
  compare_clusterings(result.map, points.distances, inliers, points.counts, &structure.search,
                      context);
  points.distances = {};
  if (points.sampling) {
    std::vector<ScoredMap*> maps{&result.map};
    if (result.principal_map) maps.push_back(&*result.principal_map);
    place_others(structure, points, std::move(sample), maps, context);
    result.silhouette_error = standard_error(structure.silhouettes);
  }
  order_by_weight(structure, points);
}

void describe_points(Exploration& result, const Points& points) {
  result.points = points.distinct;
  result.sampling = points.sampling;
  result.shares = shares_of_points(result.trees, points.distinct);
  result.counts.resize(points.size());
  for (const Index point : points.distinct.of_tree) {
    if (point != kNone) ++result.counts[point];
  }
  const Structure& structure = result.structure;
  for (const Index label : structure.labels)
    result.labels.push_back(label == kNone ? 0 : label + 1);
  if (!structure.has_clusters()) return;
  result.silhouettes.assign(points.size(), kNA);
  for (std::size_t i = 0; i < structure.silhouettes.size(); ++i)
    result.silhouettes[structure.clustered[i]] = structure.silhouettes[i];
}

Cluster describe_cluster(const Exploration& result, Index label, const Context& context) {
  std::vector<Index> trees = all_indices(result.trees.size());
  std::erase_if(trees, [&](Index tree) { return result.label_of_tree(tree) != label; });
  double share = 0;
  for (std::size_t point = 0; point < result.labels.size(); ++point)
    share += result.labels[point] == label ? result.shares[point] : 0;
  const Index centre = result.points.first_tree[result.structure.medoids[label - 1]];
  // Under an unlabelled metric, trees with different taxa have no consensus.
  const TreeSet members = result.trees.subset(trees);
  Tree majority =
      !result.missing && !members.all_have_same_taxa()
          ? result.trees[centre]
          : consensus(members, {.rooted = result.options.metric.options.rooted}, context);
  return {std::move(trees), static_cast<std::size_t>(std::ranges::count(result.labels, label)),
          share, centre, std::move(majority)};
}

/// Asks the same question of the `points` that were clustered, under a second metric.
CrossCheck cross_check(const Exploration& result, Points points, const Context& context) {
  // It is only a second opinion, and so has less time: beside a sample, no more than that had.
  const SampleOptions effort{
      .exact = result.options.sample.exact,
      .most_seconds = result.options.sample.most_seconds / (result.sampling ? 15 : 4)};
  CrossCheck check{.metric = std::string(find_metric(result.options.metric.name).second_opinion)};
  const MetricOptions& main = result.options.metric.options;
  points.metric = {check.metric,
                   {.rooted = main.rooted,
                    .normalize = main.normalize,
                    .shared_taxa = main.shared_taxa,
                    .reading = main.reading}};
  // Room has already been found for these points.
  Context roomy = context.quiet();
  roomy.memory = std::numeric_limits<float>::max();
  const SamplePlan plan = plan_sample(workload_of(points, context), effort, roomy);
  draw_sample(points, plan.size, {result.options.seed, 2});
  check.points = points.sample;
  check.is_sample = plan.sampling.has_value();

  // Points that only the first metric tells apart would pass for perfect clusters, so they merge.
  Points second = find_points(points.trees_of_sample(), *points.metric, Repeats::kMerged,
                              context.without_notices());
  const Labels& merged = second.distinct.of_tree;
  second.counts = sums_by(merged, points.counts);
  measure_sample(second, Incomparable::kEstimate, context);
  check.structure = find_structure(
      second, {.seed = result.options.seed, .sets_outliers_aside = false, .finds_camps = false},
      context);
  if (second.size() < merged.size()) second.distances = second.distances.among(merged);
  check.map = principal_map(second.distances, context);
  const Labels labels = in_order_of_appearance(pick(result.labels, check.points));
  check.silhouette_of_clusters = mean_silhouettes(second.distances, {&labels, 1}, context).front();
  if (check.structure.has_clusters()) {
    check.variation_of_information =
        variation_of_information(labels, pick(check.structure.labels, merged));
  }
  return check;
}

/// One draw for each tree keeps the trees as independent as they were. Many draws from one would be
/// so alike as to pass for a cluster.
Exploration explore_drawn_tips(const TreeSet& trees, const ExploreOptions& options,
                               const Context& context) {
  Exploration result = explore(with_one_tip_each(trees, options.seed), options, context);
  result.has_drawn_tips = true;
  // A copy of a gene that was drawn in one tree and not in others would pass for a bad sequence.
  result.cells = sequences_table({}, result.trees);
  result.on_cells.clear();
  result.has_checked_lengths = false;
  const bool rooted = result.options.metric.options.rooted;
  if (has_few_topologies(count_present_taxa(trees), rooted))
    result.weights = std::make_shared<TopologyWeights>(topology_weights(trees, rooted, context));
  return result;
}

}  // namespace

std::vector<Index> Exploration::outlying_trees() const {
  std::vector<Index> found = all_indices(trees.size());
  std::erase_if(found, [&](Index tree) { return label_of_tree(tree) != 0; });
  return found;
}

TreeGroups cluster_groups(const Exploration& result) {
  return groups_of(result.structure, result.points);
}

Exploration explore(const TreeSet& trees, const ExploreOptions& options, const Context& context) {
  // A map that is fitted afresh in each dimension passes over the pairs thousands of times.
  constexpr double kFittedMapSeconds = 10e-6;
  if (has_several_tips(trees)) return explore_drawn_tips(trees, options, context);
  const Metadata metadata(trees, options.covariates.meta, {}, context);
  Exploration result{.trees = trees,
                     .options = options,
                     .covariates = covariates_of(trees, options.covariates, metadata, context)};
  result.genome = find_genome_places(metadata, context);
  Points points =
      measure_distinct(trees, options.metric, options.sample, options.seed, Incomparable::kLeaveOut,
                       is_nested(options.map) ? 0 : kFittedMapSeconds, context);
  const MetricChoice& metric = result.options.metric = *points.metric;
  result.topologies = distinct_topologies(trees, metric.options.rooted, context);
  result.unique_topologies = result.topologies.first_tree.size();
  map_and_cluster(result, points, context);
  describe_points(result, points);
  if (taxa_differ(metric, trees)) result.missing = describe_missing_taxa(result, points, context);
  for (Index label = 1; label <= result.structure.medoids.size(); ++label)
    result.clusters.push_back(describe_cluster(result, label, context));
  explain_covariates(result.map, result.covariates, result.points.of_tree);
  if (!find_metric(metric.name).unlabelled) find_disagreement(result, metadata, context);
  // Under a metric of lengths, the points may have too few topologies to check anything.
  if (result.structure.has_clusters() && result.unique_topologies >= kFewestToCluster)
    result.cross_check = cross_check(result, std::move(points), context);
  return result;
}

}  // namespace treeatlas
