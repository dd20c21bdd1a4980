#include "treeatlas/analysis/explore.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "missing_taxa.hpp"
#include "treeatlas/analysis/measured.hpp"
#include "treeatlas/base/memory.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/space/drivers.hpp"
#include "treeatlas/stats/centres.hpp"

#include "treeatlas/stats/undefined.hpp"
#include "treeatlas/tree/consensus.hpp"

namespace treeatlas {
namespace {

void weigh_points(Exploration& result) {
  result.counts.resize(result.points.first_tree.size());
  result.shares.resize(result.counts.size());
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

Matrix distances_of(const Exploration& result, std::span<const Index> points,
                    const MetricChoice& metric, const Context& context) {
  const TreeSet trees = result.trees.subset(pick(result.points.first_tree, points));
  return square_matrix(*measure(trees, metric.name, metric.options, context), context,
                       metric.name + " distances");
}

/// Sets the metric and the points, and returns their distances, none of which is NA.
Matrix measure_points(Exploration& result, const Context& context) {
  // The distances, and half as much again for minimax linkage.
  constexpr double kBytesPerPair = 1.5 * sizeof(double);
  const MetricChoice& metric = result.options.metric =
      settled_for_analysis(result.options.metric, result.trees, context);
  result.points = distinct_under(metric, result.trees, context);
  result.unique_topologies =
      distinct_topologies(result.trees, metric.options.rooted, context).first_tree.size();
  const std::vector<Index> points = all_indices(result.points.first_tree.size());
  const auto size = static_cast<double>(points.size());
  require_memory(size * size * kBytesPerPair, fmt::format("exploring {} distinct trees", size),
                 "keep fewer with --thin");
  Matrix distances = distances_of(result, points, metric, context);
  if (taxa_differ(metric, result.trees))
    result.missing = settle_missing_taxa(result, distances, context);
  return distances;
}

ScoredMap principal_map(const Matrix& distances, const Context& context) {
  ScoredMap map = draw_map(distances, {.dimensions = kMostDimensions}, true, context);
  score_views(map, distances, context);
  return map;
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
  explain_covariates(result.map, result.covariates, result.points.of_tree);
}

/// `distances` are among the `inliers` alone.
void describe_clusters(Exploration& result, std::span<const Index> inliers, const Matrix& distances,
                       const Context& context) {
  const ClusterSearch& search = result.search;
  const std::vector<double> shares = pick(result.shares, inliers);
  std::vector<std::pair<double, std::vector<Index>>> groups(
      search.finds_clusters() ? search.best_k() : 1);
  for (Index i = 0; i < inliers.size(); ++i) {
    auto& [share, members] = groups[groups.size() > 1 ? search.trials[*search.best].labels[i] : 0];
    share += shares[i];
    members.push_back(i);
  }
  std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return group.first; });

  result.labels.resize(result.counts.size());
  if (groups.size() > 1) {
    const Matrix own = silhouettes(distances, {&search.trials[*search.best].labels, 1}, context);
    result.silhouettes.assign(result.counts.size(), kNA);
    for (std::size_t i = 0; i < inliers.size(); ++i) result.silhouettes[inliers[i]] = own(0, i);
  }
  for (const auto& [share, members] : groups) {
    const auto label = static_cast<Index>(result.clusters.size() + 1);
    for (const Index member : members) result.labels[inliers[member]] = label;
    std::vector<Index> trees = all_indices(result.trees.size());
    std::erase_if(trees, [&](Index tree) { return result.label_of_tree(tree) != label; });
    std::vector<double> weights(inliers.size());
    for (const Index member : members) weights[member] = share > 0 ? shares[member] : 1;
    const Index centre = result.points.first_tree[inliers[medoid(distances, weights)]];
    // Under an unlabelled metric, trees with different taxa have no consensus.
    const TreeSet own = result.trees.subset(trees);
    Tree majority = !result.missing && !own.all_have_same_taxa()
                        ? result.trees[centre]
                        : consensus(own, {.rooted = result.options.metric.options.rooted}, context);
    result.clusters.push_back(
        {std::move(trees), members.size(), share, centre, std::move(majority)});
  }
}

CrossCheck cross_check(const Exploration& result, std::span<const Index> inliers,
                       const Context& context) {
  const std::string& name = result.options.metric.name;
  CrossCheck check{.metric = name == "quartet" ? "cid" : "quartet"};
  if (find_metric(name).unlabelled) check.metric = name == "ranked" ? "genealogy" : "ranked";
  const MetricOptions& main = result.options.metric.options;
  const MetricOptions options{.rooted = main.rooted,
                              .normalize = main.normalize,
                              .shared_taxa = main.shared_taxa,
                              .reading = main.reading};
  Matrix distances = distances_of(result, inliers, {check.metric, options}, context);
  if (result.missing) estimate_undefined(distances);
  check.map = principal_map(distances, context);
  check.search =
      search_clusters(distances, pick(result.counts, inliers), result.options.seed, context);
  if (result.search.finds_clusters()) {
    const Labels& labels = result.search.trials[*result.search.best].labels;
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
  TreeGroups groups{.of_tree = Labels(result.trees.size(), kNone)};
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
  std::vector<Index> inliers;
  {
    Matrix distances = measure_points(result, context);
    weigh_points(result);
    map_points(result, distances, context);
    if (result.missing) result.missing->axes = find_missingness_axes(result);
    inliers = all_indices(distances.rows());
    result.outliers = find_outliers(distances, result.counts, context);
    std::erase_if(inliers, [&](Index point) { return result.outliers.is_outlier[point]; });
    distances.keep_points(inliers);
    result.search = search_clusters(distances, pick(result.counts, inliers), options.seed, context);
    describe_clusters(result, inliers, distances, context);
    compare_clusterings(result.map, distances, inliers, pick(result.counts, inliers),
                        &result.search, context);
  }
  const MetricChoice& metric = result.options.metric;
  if (result.clusters.size() > 1 && !find_metric(metric.name).unlabelled)
    result.clades =
        contrast_clades(trees, cluster_groups(result), {metric.options.rooted}, context);
  // Under a metric of lengths, the points may have too few topologies to check anything.
  if (!result.search.trials.empty() && result.unique_topologies >= kFewestToCluster)
    result.cross_check = cross_check(result, inliers, context);
  return result;
}

}  // namespace treeatlas
