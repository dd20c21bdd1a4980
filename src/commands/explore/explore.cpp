#include "treeatlas/analysis/explore.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include "structure/chance_clusters.hpp"
#include "structure/islands.hpp"
#include "commands/explore/missing_taxa.hpp"
#include "points/point_sample.hpp"
#include "points/sample_plan.hpp"
#include "treeatlas/points/measured.hpp"
#include "treeatlas/base/text.hpp"
#include "space/drivers.hpp"
#include "stats/centres.hpp"
#include "stats/descriptive.hpp"
#include "stats/undefined.hpp"
#include "tree/consensus.hpp"

namespace treeatlas {
namespace {

void weigh_points(Exploration& result) {
  result.counts.assign(result.points.first_tree.size(), 0);
  result.shares.assign(result.counts.size(), 0);
  const std::vector<double> weights = weights_of(result.trees);
  double total = 0;
  for (std::size_t tree = 0; tree < weights.size(); ++tree) {
    const Index point = result.points.of_tree[tree];
    if (point == kNone) continue;
    ++result.counts[point];
    result.shares[point] += weights[tree];
    total += weights[tree];
  }
  for (double& share : result.shares) share /= total;
}

PointSample every_point(const Exploration& result) {
  return {all_indices(result.counts.size()), weighed_counts(result.trees, result.points.of_tree),
          result.shares};
}

TreeSet trees_of(const Exploration& result, const PointSample& sample) {
  return result.trees.subset(pick(result.points.first_tree, sample.points));
}

/// Sets the metric and the points, and decides how many of them to compare.
SamplePlan find_points(Exploration& result, const Context& context) {
  // A map that is fitted afresh in each dimension passes over the pairs thousands of times.
  constexpr double kFittedMapSeconds = 10e-6;
  const MetricChoice& metric = result.options.metric =
      settled_for_analysis(result.options.metric, result.trees, context);
  result.points = distinct_under(metric, result.trees, context);
  result.unique_topologies =
      distinct_topologies(result.trees, metric.options.rooted, context).first_tree.size();
  if (taxa_differ(metric, result.trees))
    result.missing = describe_missing_taxa(result.trees, metric, context);
  weigh_points(result);
  Workload workload = workload_of(result.trees.subset(result.points.first_tree), metric, context);
  if (!is_nested(result.options.map)) workload.statistics_seconds += kFittedMapSeconds;
  return plan_sample(workload, result.options.sample, context);
}

/// Drops from the sample what cannot be compared with most of it, and estimates any other NA.
void settle_undefined(Exploration& result, PointSample& sample, Matrix& distances) {
  const std::vector<Index> kept = comparable_points(distances);
  if (sample.points.size() == result.counts.size()) {
    keep_only(result, kept);
    weigh_points(result);
    sample = every_point(result);
  } else if (2 * kept.size() <= sample.points.size()) {
    refuse_unrelated(result,
                     result.points.first_tree[sample.points[first_incomparable(distances)]]);
  } else {
    sample = sample.part(kept);
  }
  distances.keep_points(kept);
  result.missing->estimated_pairs = estimate_undefined(distances);
}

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

/// The clusters of the sample, in no order yet.
struct SampleClusters {
  /// For each point; `kNone` for an outlier.
  Labels labels;
  /// For each cluster, a position in the sample.
  std::vector<Index> medoids;
  PointSample inliers;
  /// For each of those, if there is a best clustering.
  std::vector<double> silhouettes;
};

SampleClusters find_clusters(Exploration& result, const PointSample& sample, Matrix distances,
                             const Context& context) {
  result.outliers = find_outliers(distances, sample.counts, context);
  std::vector<Index> inliers = all_indices(distances.rows());
  std::erase_if(inliers, [&](Index point) { return result.outliers.is_outlier[point]; });
  distances.keep_points(inliers);
  SampleClusters found{.labels = Labels(sample.points.size(), kNone),
                       .inliers = sample.part(inliers)};
  ClusterSearch& search = result.search =
      search_clusters(distances, found.inliers.counts, result.options.seed, context);
  discount_chance(
      search,
      {trees_of(result, found.inliers), result.options.metric, distances, found.inliers.counts},
      result.options.seed, context);
  compare_clusterings(result.map, distances, inliers, found.inliers.counts, &search, context);
  if (search.best) {
    const Matrix own = silhouettes(distances, {&search.trials[*search.best].labels, 1}, context);
    found.silhouettes.assign(own.values().begin(), own.values().end());
  }

  const Labels labels =
      search.finds_clusters() ? search.trials[*search.best].labels : Labels(inliers.size());
  for (std::size_t i = 0; i < inliers.size(); ++i) found.labels[inliers[i]] = labels[i];
  for (Index label = 0; label <= std::ranges::max(labels); ++label) {
    const std::vector<double> members = members_of(labels, label);
    std::vector<double> weights(members.size());
    std::ranges::transform(members, found.inliers.shares, weights.begin(), std::multiplies());
    found.medoids.push_back(
        inliers[medoid(distances, std::ranges::max(weights) > 0 ? weights : members)]);
  }
  return found;
}

/// Gives the points outside the sample their labels and places, and leaves out those with none.
void place_others(Exploration& result, SamplePlan plan, PointSample& sample, Matrix distances,
                  SampleClusters& found, const Population& population, const Context& context) {
  KnownSample known{sample.points,
                    std::move(distances),
                    (result.principal_map ? *result.principal_map : result.map).in(2).axes,
                    found.labels,
                    result.outliers.fence,
                    result.outliers.isolation,
                    sample.counts};
  std::vector<Place> places =
      place_all(plan, std::move(known), found.medoids, result.map, population, context);
  if (result.missing) {
    std::vector<Index> kept = all_indices(places.size());
    std::erase_if(kept, [&](Index point) { return places[point].principal.empty(); });
    const Labels moved_to = keep_only(result, kept);
    weigh_points(result);
    places = pick(places, kept);
    sample.points = pick(moved_to, sample.points);
    found.inliers.points = pick(moved_to, found.inliers.points);
  }
  extend_map(result.map, places, sample.points);
  if (result.principal_map) extend_map(*result.principal_map, places, sample.points);
  found.labels.clear();
  result.outliers = {.fence = result.outliers.fence};
  for (const Place& place : places) {
    found.labels.push_back(place.label);
    result.outliers.isolation.push_back(place.isolation);
    result.outliers.is_outlier.push_back(place.label == kNone);
  }
  result.sampling = std::move(plan.sampling);
  result.sampling->points = sample.points;
  result.silhouette_error = standard_error(found.silhouettes);
}

/// `found` has a label for every point.
void describe_clusters(Exploration& result, const PointSample& sample, const SampleClusters& found,
                       const Context& context) {
  std::vector<double> shares(found.medoids.size());
  for (std::size_t point = 0; point < found.labels.size(); ++point) {
    if (found.labels[point] != kNone) shares[found.labels[point]] += result.shares[point];
  }
  std::vector<Index> order = all_indices(shares.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index own) { return shares[own]; });

  result.labels.resize(result.counts.size());
  if (order.size() > 1) {
    result.silhouettes.assign(result.counts.size(), kNA);
    for (std::size_t i = 0; i < found.silhouettes.size(); ++i)
      result.silhouettes[found.inliers.points[i]] = found.silhouettes[i];
  }
  for (const Index own : order) {
    const auto label = static_cast<Index>(result.clusters.size() + 1);
    for (std::size_t point = 0; point < found.labels.size(); ++point) {
      if (found.labels[point] == own) result.labels[point] = label;
    }
    std::vector<Index> trees = all_indices(result.trees.size());
    std::erase_if(trees, [&](Index tree) { return result.label_of_tree(tree) != label; });
    const Index centre = result.points.first_tree[sample.points[found.medoids[own]]];
    // Under an unlabelled metric, trees with different taxa have no consensus.
    const TreeSet members = result.trees.subset(trees);
    Tree majority =
        !result.missing && !members.all_have_same_taxa()
            ? result.trees[centre]
            : consensus(members, {.rooted = result.options.metric.options.rooted}, context);
    result.clusters.push_back({std::move(trees),
                               static_cast<std::size_t>(std::ranges::count(found.labels, own)),
                               shares[own], centre, std::move(majority)});
  }
}

/// The map, the outliers and the clusters. Returns the points that were clustered.
PointSample find_structure(Exploration& result, const Context& context) {
  const SamplePlan plan = find_points(result, context);
  const MetricChoice& metric = result.options.metric;
  const TreeSet trees = result.trees.subset(result.points.first_tree);
  const Population population{trees, metric, prepare_on_demand(trees, metric, context)};
  PointSample sample = draw_points(every_point(result), plan.size, {result.options.seed, 1});
  Matrix distances =
      square_matrix(*population.prepare(sample.points), context, metric.name + " distances");
  if (result.missing) settle_undefined(result, sample, distances);
  map_points(result, distances, context);
  Matrix kept = plan.sampling ? distances : Matrix();
  SampleClusters found = find_clusters(result, sample, std::move(distances), context);
  if (plan.sampling)
    place_others(result, plan, sample, std::move(kept), found, population, context);
  describe_clusters(result, sample, found, context);
  return found.inliers;
}

CrossCheck cross_check(const Exploration& result, const PointSample& inliers,
                       const Context& context) {
  // It is only a second opinion, and so has less time.
  const SampleOptions effort{.exact = result.options.sample.exact,
                             .most_seconds = result.options.sample.most_seconds / 4};
  const std::string& name = result.options.metric.name;
  CrossCheck check{.metric = name == "quartet" ? "cid" : "quartet"};
  if (find_metric(name).unlabelled) check.metric = name == "ranked" ? "genealogy" : "ranked";
  const MetricOptions& main = result.options.metric.options;
  const MetricOptions options{.rooted = main.rooted,
                              .normalize = main.normalize,
                              .shared_taxa = main.shared_taxa,
                              .reading = main.reading};
  // The points have already been found room for.
  const Context roomy{.threads = context.threads, .memory = std::numeric_limits<double>::max()};
  const SamplePlan plan = plan_sample(
      workload_of(trees_of(result, inliers), {check.metric, options}, context), effort, roomy);
  const PointSample sample = draw_points(inliers, plan.size, {result.options.seed, 2});
  check.points = sample.points;
  check.is_sample = plan.sampling.has_value();

  const TreeSet trees = trees_of(result, sample);
  // Points that only the first metric tells apart would pass for perfect clusters.
  const MetricChoice metric = settled({check.metric, options}, trees);
  const Topologies distinct = distinct_under(metric, trees, context);
  const TreeSet own = trees.subset(distinct.first_tree);
  const std::vector<std::size_t> counts = sums_by(distinct.of_tree, sample.counts);
  Matrix distances = square_matrix(*measure(own, metric.name, metric.options, context), context,
                                   check.metric + " distances");
  if (result.missing) estimate_undefined(distances);
  check.search = search_clusters(distances, counts, result.options.seed, context);
  discount_chance(check.search, {own, metric, distances, counts}, result.options.seed, context);
  for (ClusterTrial& trial : check.search.trials) {
    trial.labels = pick(trial.labels, distinct.of_tree);
    trial.medoids = pick(distinct.first_tree, trial.medoids);
  }
  if (own.size() < trees.size()) distances = distances.among(distinct.of_tree);
  check.map = principal_map(distances, context);
  if (result.search.finds_clusters()) {
    const Labels labels = in_order_of_appearance(pick(result.labels, check.points));
    check.silhouette_of_clusters = mean_silhouettes(distances, {&labels, 1}, context).front();
    if (check.search.finds_clusters()) {
      check.variation_of_information =
          variation_of_information(labels, check.search.trials[*check.search.best].labels);
    }
  }
  return check;
}

}  // namespace

std::vector<Index> Exploration::outlying_trees() const {
  std::vector<Index> found = all_indices(trees.size());
  std::erase_if(found, [&](Index tree) { return label_of_tree(tree) != 0; });
  return found;
}

TreeGroups cluster_groups(const Exploration& result) {
  TreeGroups groups{.of_tree = Labels(result.trees.size(), kNone), .are_clusters = true};
  for (const Cluster& cluster : result.clusters) {
    for (const Index tree : cluster.trees)
      groups.of_tree[tree] = static_cast<Index>(groups.names.size());
    groups.names.push_back(fmt::format("cluster {}", groups.names.size() + 1));
  }
  return groups;
}

Exploration explore(const TreeSet& trees, const ExploreOptions& options, const Context& context) {
  Exploration result{.trees = trees,
                     .options = options,
                     .covariates = covariates_of(trees, options.covariates, context)};
  const PointSample inliers = find_structure(result, context);
  explain_covariates(result.map, result.covariates, result.points.of_tree);
  if (result.missing) result.missing->axes = find_missingness_axes(result);
  const MetricChoice& metric = result.options.metric;
  const bool is_labelled = !find_metric(metric.name).unlabelled;
  if (is_labelled && result.clusters.size() > 1) {
    result.clades =
        contrast_clades(trees, cluster_groups(result), {metric.options.rooted}, context);
  } else if (is_labelled) {
    const Topologies distinct = distinct_topologies(trees, metric.options.rooted, context);
    result.islands = find_islands(trees, distinct, weighed_counts(trees, distinct.of_tree),
                                  metric.options.rooted, context);
  }
  // Under a metric of lengths, the points may have too few topologies to check anything.
  if (!result.search.trials.empty() && result.unique_topologies >= kFewestToCluster)
    result.cross_check = cross_check(result, inliers, context);
  return result;
}

}  // namespace treeatlas
