#include "treeatlas/analysis/steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "treeatlas/analysis/measured.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/stats/centres.hpp"
#include "treeatlas/stats/hierarchical.hpp"
#include "treeatlas/stats/k_medoids.hpp"
#include "treeatlas/stats/pcoa.hpp"

namespace treeatlas {
namespace {

/// Repeats pull a mean towards them, so k-means sees every tree.
Labels run_k_means(const TreeSet& trees, const ClusterOptions& options, Clustering& result,
                   const Context& context) {
  require_equal_weights(trees, "k-means");
  Context quiet = context;
  quiet.on_notice = nullptr;
  const Measured all(trees, result.metric, quiet);
  const TreeMeans means = all.centres(context);
  const std::string caveat =
      all.has_means()
          ? means.caveat
          : fmt::format("there are no means under '{}' here, so the centres are medoids",
                        result.metric.name);
  if (!caveat.empty()) context.notice(result.caveats.emplace_back(caveat));
  const KMeans found = k_means(all.distances(), means.find, options.k, options.seed, context);
  const Labels labels = in_order_of_appearance(found.labels);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] == result.centres.size())
      result.centres.add(all.tree_of(*found.centres[found.labels[i]]));
  }
  result.cost = found.cost;
  return labels;
}

Labels run_on_points(const Measured& points, const ClusterOptions& options, Clustering& result,
                     const Context& context) {
  Labels labels;
  std::vector<Index> medoid_of;
  if (options.method == ClusterOptions::Method::kKMedoids) {
    const Medoids found =
        k_medoids(points.distances(), {&options.k, 1}, options.seed, context).front();
    labels = in_order_of_appearance(found.labels);
    medoid_of = pick(found.medoids, found.labels);
    result.cost = found.cost;
  } else {
    const std::vector<Merge> merges = minimax_linkage(points.distances(), context);
    labels = cut_hierarchy(merges, options.k);
    result.cost = merges.size() >= options.k ? merges[merges.size() - options.k].height : 0;
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] != result.centres.size()) continue;
    result.centres.add(
        points.trees()[medoid_of.empty() ? medoid(points.distances(), members_of(labels, labels[i]))
                                         : medoid_of[i]]);
  }
  return labels;
}

}  // namespace

Clustering cluster_trees(const TreeSet& trees, const ClusterOptions& options,
                         const Context& context) {
  const Topologies distinct =
      distinct_under(settled_for_analysis(options.metric, trees), trees, context);
  const Measured points(trees.subset(distinct.first_tree), options.metric, context);
  const std::size_t apart = spread_landmarks(points.distances(), options.k).size();
  if (apart < options.k) {
    throw InputError(fmt::format("there {} only {} under '{}'; choose a smaller -k",
                                 apart == 1 ? "is" : "are", counted(apart, "distinct tree"),
                                 points.metric().name));
  }
  Clustering result{points.metric(), points.caveats(), {}, trees.empty_copy()};
  const Labels labels =
      options.method == ClusterOptions::Method::kKMeans
          ? run_k_means(trees, options, result, context)
          : pick(run_on_points(points, options, result, context), distinct.of_tree);
  const Labels of_points = pick(labels, distinct.first_tree);
  if (options.k > 1)
    result.silhouette = mean_silhouettes(points.distances(), {&of_points, 1}, context).front();
  result.labels.add("tree", trees.names());
  result.labels.add_each("cluster", labels, [](Index label) { return label + 1; });
  return result;
}

Mapping map_trees(const TreeSet& trees, const MapOptions& options, const Context& context) {
  const Topologies distinct =
      distinct_under(settled_for_analysis(options.metric, trees), trees, context);
  const Measured points(trees.subset(distinct.first_tree), options.metric, context);
  const Matrix& distances = points.distances();
  Mapping result{points.metric(), points.caveats()};
  Matrix axes;
  if (options.method == MapOptions::Method::kPcoa) {
    axes = pcoa(distances, options.dimensions, context).axes;
  } else if (options.method == MapOptions::Method::kBourgain) {
    axes = bourgain_axes(distances, options.seed, context);
  } else {
    const std::vector<Index> landmarks =
        options.landmarks.empty()
            ? pick(distinct.first_tree, spread_landmarks(distances, options.dimensions))
            : options.landmarks;
    axes = landmark_axes(distances, pick(distinct.of_tree, landmarks));
    result.landmarks = pick(trees.names(), landmarks);
  }
  result.quality = map_quality(distances, axes, context).back();
  result.stretch = stretch_of(distances, axes, context);
  result.coordinates.add("tree", trees.names());
  for (std::size_t axis = 0; axis < axes.rows(); ++axis) {
    result.coordinates.add_each(fmt::format("axis{}", axis + 1), distinct.of_tree,
                                [&](Index point) { return axes(axis, point); });
  }
  return result;
}

}  // namespace treeatlas
