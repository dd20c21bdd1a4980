#include "treeatlas/analysis/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "commands/compare/parts.hpp"
#include "points/measure.hpp"
#include "stats/centres.hpp"
#include "stats/descriptive.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

Interval percentiles(std::span<const double> values, double level) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return {quantile(sorted, (1 - level) / 2), quantile(sorted, (1 + level) / 2)};
}

void require_units(const Cohort& cohort, const Grouping& grouping, std::size_t subsample) {
  const std::vector<std::size_t> sizes = cluster_sizes(cohort.groups);
  if (std::ranges::max(sizes) == 1) {
    throw InputError(
        "every group has only one tree; name a column of groups with --by, give a file of several "
        "trees for each, or use 'dist' for the distances among single trees");
  }
  for (Index group = 0; group < grouping.group_count(); ++group) {
    const std::size_t units = grouping.unit_counts()[group];
    const std::string name = excerpt(cohort.group_names[group]);
    if (units == 1 && sizes[group] > 1) {
      const auto tree =
          static_cast<std::size_t>(std::ranges::find(cohort.groups, group) - cohort.groups.begin());
      throw cohort.trees.error(
          tree,
          fmt::format("is in the group {}, which has only one {}, so its spread cannot be known; "
                      "merge that group with another, or blank its value to leave it out",
                      name, cohort.options.unit));
    }
    if (subsample < units) continue;
    if (units < Grouping(cohort.groups, cohort.units).unit_counts()[group]) {
      throw InputError(fmt::format(
          "--subsample {} is too many for the group {}: neighbouring trees are alike, so "
          "it is drawn in blocks, and has only {}; choose fewer, or run the chains for longer",
          subsample, name, units));
    }
    throw InputError(fmt::format(
        "--subsample {} is too many for the group {}, which has {} to draw from; choose fewer",
        subsample, name, units));
  }
}

/// Of the mean squared distance from the centre to a group's trees, with units as independent.
double variance_error(const Centre& centre, const Grouping& grouping, Index group,
                      const Labels& units) {
  std::vector<Index> members = all_indices(units.size());
  std::erase_if(members, [&](Index tree) { return grouping.groups()[tree] != group; });
  std::vector<double> squares(members.size());
  centre.distances_to(pick(grouping.rows(), members), squares);
  for (double& value : squares) value *= value;
  return standard_error(squares, in_order_of_appearance(pick(units, members)));
}

/// Between two different trees of a group that has these `counts` of each row.
double mean_distance_among(const Matrix& distances, const std::vector<double>& counts) {
  double sum = 0;
  for (std::size_t row = 0; row < counts.size(); ++row) {
    if (counts[row] == 0) continue;
    sum += counts[row] *
           std::inner_product(counts.begin(), counts.end(), distances.row(row).begin(), 0.0);
  }
  const double trees = std::reduce(counts.begin(), counts.end());
  return trees > 1 ? sum / (trees * (trees - 1)) : kNA;
}

/// Resampling adds noise, so every replicate of a short distance can be longer than it.
GroupPair pair_of(Index first, Index second, double distance, std::span<const double> replicates,
                  double level) {
  const auto [low, high] = percentiles(replicates, level);
  return {first, second, distance, {std::min(low, distance), std::max(high, distance)}};
}

/// Where a mean takes a long search, there is time for only a few resamples.
void limit_slow_resamples(Comparison& result) {
  constexpr std::size_t kFewest = 40;
  constexpr std::size_t kAskedForEach = 25;
  std::size_t& replicates = result.options.bootstrap.replicates;
  if (!result.has_means || !find_metric(result.options.metric.name).has_slow_mean) return;
  replicates = std::max(std::min(replicates, kFewest), replicates / kAskedForEach);
  result.caveats.push_back(fmt::format(
      "the intervals are rough, since they rest on quick searches of {} resamples", replicates));
}

void find_centres(Comparison& result, const Points& points, const MeasuredTrees& measured,
                  const Context& context) {
  const Labels units = pick(result.dependence.units, measured.trees);
  const Grouping grouping(pick(result.cohort.groups, measured.trees), units, measured.rows);
  const Grouping whole(result.cohort.groups, result.dependence.units);
  const CompareOptions& options = result.options;
  const std::size_t subsample = options.bootstrap.subsample;
  if (const std::size_t fewest = std::ranges::min(grouping.unit_counts()); subsample >= fewest) {
    throw InputError(
        fmt::format("--subsample {} is too many, since a group has only {} in the sample that is "
                    "compared; choose fewer, or a larger --sample",
                    subsample, fewest));
  }
  const TreeMeans means = centres_of(points, context);
  if (!means.caveat.empty()) result.caveats.push_back(means.caveat);
  std::vector<std::unique_ptr<Centre>> centres(grouping.group_count());
  const auto find = [&](std::size_t group) {
    centres[group] = means.find(grouping.by_row(static_cast<Index>(group)), nullptr);
  };
  parallel_for(context, centres.size(), find, "centres");
  result.bootstrap =
      has_means(*points.metric)
          ? bootstrap_centres(means.find, centres, grouping, options.bootstrap, context)
          : bootstrap_medoids(points.distances, grouping, options.bootstrap, context);
  for (Index group = 0; group < centres.size(); ++group) {
    result.groups.push_back({cluster_sizes(whole.groups())[group], whole.unit_counts()[group],
                             tree_of(points, *centres[group]),
                             centres[group]->variance(grouping.by_row(group)),
                             percentiles(result.bootstrap.within.row(group), options.level)});
    GroupSummary& summary = result.groups.back();
    summary.mean_distance = mean_distance_among(points.distances, grouping.by_row(group));
    if (summary.trees == 1) summary.variance = summary.within[0] = summary.within[1] = kNA;
    if (points.sampling) {
      summary.sampled = static_cast<double>(cluster_sizes(grouping.groups())[group]);
      summary.variance_error = variance_error(*centres[group], grouping, group, units);
    }
    for (Index other = group + 1; other < centres.size(); ++other) {
      result.pairs.push_back(pair_of(group, other, centres[group]->distance_to(*centres[other]),
                                     result.bootstrap.between.row(result.pairs.size()),
                                     options.level));
    }
  }
}

/// An unlabelled metric has no clades to count, but its sentences still name the groups.
CladeContrast clades_of_groups(const Comparison& result, const Context& context) {
  const MetricChoice& metric = result.options.metric;
  const TreeGroups groups = groups_of(result.cohort, result.dependence.chains);
  if (find_metric(metric.name).unlabelled) return {.short_names = groups.short_names};
  return contrast_clades(result.cohort.trees, groups, {.rooted = metric.options.rooted}, context);
}

}  // namespace

const GroupPair& Comparison::farthest_pair() const {
  return *std::ranges::max_element(pairs, {}, &GroupPair::distance);
}

Comparison compare(const TreeSet& trees, const CompareOptions& options, const Context& context) {
  CohortOptions by = options.cohort;
  by.halves_numbers = true;
  Comparison result{.options = options, .cohort = make_cohort(trees, by, context)};
  Cohort& cohort = result.cohort;
  const MetricChoice metric =
      settled(rooted_as_sample(options.metric, cohort.trees), cohort.trees, context);
  result.dependence = make_comparable(cohort, features_under(metric), context);
  require_units(cohort, Grouping(cohort.groups, result.dependence.units),
                options.bootstrap.subsample);
  Points points = find_points(cohort.trees, metric, Repeats::kMerged, context.without_notices());
  const SamplePlan plan = plan_sample(workload_of(points, context), options.sample, context);
  const MeasuredTrees measured =
      measure_cohort(points, cohort, plan, options.bootstrap.seed, context);
  result.options.metric = *points.metric;
  result.has_means = has_means(*points.metric);
  result.caveats = points.caveats;
  limit_slow_resamples(result);
  find_centres(result, points, measured, context);
  test_distances(result, points, measured, context);
  result.clades = clades_of_groups(result, context);
  result.lengths = contrast_lengths(result, context);
  result.lone_trees = place_lone_trees(result, points, measured, context);
  std::vector<Tree> centres;
  for (const GroupSummary& group : result.groups) centres.push_back(group.centre);
  result.view = draw_cohort(points, centres, context);
  result.point_of_tree = points.distinct.of_tree;
  result.sampling = sampling_of_trees(points, measured);
  return result;
}

}  // namespace treeatlas
