#include "structure/find_structure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "points/measure.hpp"
#include "stats/centres.hpp"
#include "structure/chance_clusters.hpp"
#include "structure/peaks.hpp"
#include "tree/weights.hpp"
#include "treeatlas/stats/grouping.hpp"

namespace treeatlas {
namespace {

constexpr std::string_view kSilhouetteCheck = "silhouette";

void make_checks(Structure& structure, const Points& points, std::uint64_t seed,
                 const Context& context) {
  ClusterSearch& search = structure.search;
  const auto passes = [&](std::optional<Check> check) {
    if (check) structure.checks.push_back(*std::move(check));
    return structure.has_clusters();
  };
  const auto large_enough =
      static_cast<double>(std::ranges::count(search.trials, true, &ClusterTrial::admissible));
  if (!passes(Check{"cluster_size",
                    "a division whose clusters each hold 3 distinct trees and 2% of them, or 10 "
                    "trees and 5% of them",
                    large_enough, 1, search.best.has_value()}))
    return;
  if (passes(
          Check{kSilhouetteCheck,
                fmt::format("a mean silhouette (Rousseeuw 1987) above {}", kReasonableSilhouette),
                search.silhouette(), kReasonableSilhouette,
                search.silhouette() > kReasonableSilhouette}) &&
      passes(check_shuffled_names(search, points, seed, context)) &&
      passes(check_prunings(search.trials[*search.best], points, context)))
    passes(check_gap(search.trials[*search.best], points, context));
}

/// Returns the positions of the others in the sample as it was.
std::vector<Index> set_outliers_aside(Structure& structure, Points& points,
                                      const Context& context) {
  structure.outliers = find_outliers(points.distances, points.counts, context);
  std::vector<Index> inliers = all_indices(points.sample.size());
  std::erase_if(inliers, [&](Index i) { return structure.outliers.is_outlier[i]; });
  points.keep_in_sample(inliers);
  return inliers;
}

std::vector<Index> medoids_of(const Labels& labels, const Points& points) {
  std::vector<Index> medoids;
  for (Index label = 0; label <= std::ranges::max(labels); ++label) {
    const std::vector<double> members = members_of(labels, label);
    std::vector<double> weights(members.size());
    std::ranges::transform(members, points.shares, weights.begin(), std::multiplies());
    medoids.push_back(
        points.sample[medoid(points.distances, std::ranges::max(weights) > 0 ? weights : members)]);
  }
  return medoids;
}

}  // namespace

const Check& Structure::deciding_check() const {
  return has_clusters() ? *std::ranges::find(checks, kSilhouetteCheck, &Check::name)
                        : checks.back();
}

Strength Structure::strength() const {
  return deciding_check().objection.empty() ? strength_of(search.silhouette()) : Strength::kNone;
}

Structure find_structure(Points& points, StructureOptions options, const Context& context) {
  Structure structure{.labels = Labels(points.sample.size(), kNone)};
  const std::vector<Index> inliers = options.sets_outliers_aside
                                         ? set_outliers_aside(structure, points, context)
                                         : all_indices(points.sample.size());
  structure.clustered = points.sample;
  ClusterSearch& search = structure.search =
      options.trials
          ? score_trials(points.distances, points.counts, *std::move(options.trials), context)
          : search_clusters(points.distances, points.counts, options.seed, context);
  make_checks(structure, points, options.seed, context);

  Labels labels(inliers.size());
  if (search.best) {
    const Labels& best = search.trials[*search.best].labels;
    const Matrix own = silhouettes(points.distances, {&best, 1}, context);
    structure.silhouettes.assign(own.values().begin(), own.values().end());
    if (structure.has_clusters()) labels = best;
  }
  for (std::size_t i = 0; i < inliers.size(); ++i) structure.labels[inliers[i]] = labels[i];
  structure.medoids = medoids_of(labels, points);

  if (options.finds_peaks && !structure.has_clusters() && points.trees &&
      !find_metric(points.metric->name).unlabelled) {
    const bool rooted = points.metric->options.rooted;
    const Topologies topologies =
        find_metric(points.metric->name).uses_lengths(points.metric->options) ||
                points.metric->options.shared_taxa
            ? distinct_topologies(*points.trees, rooted, context)
            : points.distinct;
    structure.peaks =
        find_peaks(*points.trees, topologies, weighed_counts(*points.trees, topologies.of_tree),
                   rooted, context);
  }
  return structure;
}

void place_others(Structure& structure, Points& points, const SamplePlan& plan, Points sample,
                  std::span<ScoredMap* const> maps, const Context& context) {
  std::vector<Index> centres;
  for (const Index point : structure.medoids) {
    centres.push_back(
        static_cast<Index>(std::ranges::lower_bound(sample.sample, point) - sample.sample.begin()));
  }
  KnownSample known{sample.sample,    std::move(sample.distances), maps.back()->in(2).axes,
                    structure.labels, structure.outliers.fence,    structure.outliers.isolation,
                    sample.counts};
  std::vector<Place> places =
      place_all(points, plan, std::move(known), centres, *maps.front(), context);

  std::vector<Index> kept = all_indices(places.size());
  std::erase_if(kept, [&](Index point) { return places[point].principal.empty(); });
  const Labels moved_to = keep_points(points, kept, context);
  places = pick(places, kept);
  for (std::vector<Index>* const list :
       {&points.sample, &points.sampling->points, &structure.clustered, &structure.medoids})
    *list = pick(moved_to, *list);

  for (ScoredMap* const map : maps) extend_map(*map, places, points.sampling->points);
  structure.labels.clear();
  structure.outliers = {.fence = structure.outliers.fence};
  for (const Place& place : places) {
    structure.labels.push_back(place.label);
    structure.outliers.isolation.push_back(place.isolation);
    structure.outliers.is_outlier.push_back(place.label == kNone);
  }
}

void order_by_weight(Structure& structure, const Points& points) {
  const std::vector<double> shares = shares_of_points(*points.roster, points.distinct);
  std::vector<double> weights(structure.medoids.size());
  for (std::size_t point = 0; point < shares.size(); ++point) {
    if (structure.labels[point] != kNone) weights[structure.labels[point]] += shares[point];
  }
  std::vector<Index> order = all_indices(weights.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index label) { return weights[label]; });
  structure.medoids = pick(structure.medoids, order);
  for (Index& label : structure.labels) {
    if (label != kNone) label = static_cast<Index>(std::ranges::find(order, label) - order.begin());
  }
}

TreeGroups groups_of(const Structure& structure, const Topologies& points) {
  TreeGroups groups{.are_clusters = true};
  for (std::size_t cluster = 1; cluster <= structure.medoids.size(); ++cluster)
    groups.names.push_back(fmt::format("cluster {}", cluster));
  for (const Index point : points.of_tree)
    groups.of_tree.push_back(point == kNone ? kNone : structure.labels[point]);
  return groups;
}

std::pair<Points, SamplePlan> sample_for_structure(const TreeSet& trees, const MetricChoice& metric,
                                                   const SampleOptions& options, std::uint64_t seed,
                                                   double more_seconds, const Context& context) {
  Points points = find_points(trees, metric, Repeats::kMerged, context);
  Workload workload = workload_of(points, context);
  workload.statistics_seconds += more_seconds;
  const SamplePlan plan = plan_sample(workload, options, context);
  points.sampling = plan.sampling;
  draw_sample(points, plan.size, {seed, 1});
  measure_sample(points, Incomparable::kLeaveOut, context);
  return {std::move(points), plan};
}

}  // namespace treeatlas
