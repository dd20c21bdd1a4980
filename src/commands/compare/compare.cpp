#include "treeatlas/analysis/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "points/cohort_sample.hpp"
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
  const std::string noun = cohort.options.unit.empty() ? "tree" : cohort.options.unit;
  for (Index group = 0; group < grouping.group_count(); ++group) {
    const std::size_t units = grouping.unit_counts()[group];
    const std::string name = excerpt(cohort.group_names[group]);
    if (units == 1) {
      const auto tree =
          static_cast<std::size_t>(std::ranges::find(cohort.groups, group) - cohort.groups.begin());
      throw cohort.trees.error(
          tree,
          fmt::format("is in the group {}, which has only one {}, so its spread cannot be known; "
                      "merge that group with another, or blank its value to leave it out",
                      name, noun));
    }
    if (subsample < units) continue;
    if (units < Grouping(cohort.groups, cohort.units).unit_counts()[group]) {
      throw InputError(fmt::format(
          "--subsample {} is too many for the group {}: neighbours in an MCMC trace are alike, so "
          "it is drawn in blocks, and has only {}; choose fewer, or run the chains for longer",
          subsample, name, units));
    }
    throw InputError(fmt::format(
        "--subsample {} is too many for the group {}, which has {} to draw from; choose fewer",
        subsample, name, units));
  }
}

/// Of the mean squared distance from the centre to a group's trees, with units as independent.
double variance_error(const Centre& centre, const Labels& groups, Index group,
                      const Labels& units) {
  std::vector<Index> members = all_indices(groups.size());
  std::erase_if(members, [&](Index tree) { return groups[tree] != group; });
  std::vector<double> squares(members.size());
  centre.distances_to(members, squares);
  for (double& value : squares) value *= value;
  return standard_error(squares, in_order_of_appearance(pick(units, members)));
}

void find_centres(Comparison& result, const Points& points, const Cohort& part,
                  const Dependence& dependence, const Context& context) {
  const Grouping grouping(part.groups, dependence.units);
  const Grouping whole(result.cohort.groups, result.dependence.units);
  const CompareOptions& options = result.options;
  const std::size_t subsample = options.bootstrap.subsample;
  require_units(result.cohort, whole, subsample);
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
    centres[group] = means.find(members_of(grouping.groups(), static_cast<Index>(group)), nullptr);
  };
  parallel_for(context, centres.size(), find, "centres");
  result.bootstrap =
      has_means(*points.metric)
          ? bootstrap_centres(means.find, centres, grouping, options.bootstrap, context)
          : bootstrap_medoids(points.distances, grouping, options.bootstrap, context);
  for (Index group = 0; group < centres.size(); ++group) {
    result.groups.push_back({cluster_sizes(whole.groups())[group], whole.unit_counts()[group],
                             tree_of(points, *centres[group]),
                             centres[group]->variance(members_of(grouping.groups(), group)),
                             percentiles(result.bootstrap.within.row(group), options.level)});
    if (points.sampling) {
      result.groups.back().sampled = static_cast<double>(cluster_sizes(grouping.groups())[group]);
      result.groups.back().variance_error =
          variance_error(*centres[group], grouping.groups(), group, dependence.units);
    }
    for (Index other = group + 1; other < centres.size(); ++other) {
      result.pairs.push_back(
          {group, other, centres[group]->distance_to(*centres[other]),
           percentiles(result.bootstrap.between.row(result.pairs.size()), options.level)});
    }
  }
}

void run_tests(Comparison& result, const Points& points, const Cohort& part,
               const Dependence& dependence, const Context& context) {
  const Matrix& all = points.distances;
  const std::vector<Index>& used = dependence.independent;
  const Grouping grouping(pick(part.groups, used), pick(part.units, used));
  if (grouping.group_count() < result.groups.size() || std::ranges::min(grouping.unit_counts()) < 2)
    return;
  const Matrix thinned = used.size() < all.rows() ? all.among(used) : Matrix();
  const Matrix& distances = used.size() < all.rows() ? thinned : all;
  const CompareOptions& options = result.options;
  result.arrangements = grouping.arrangements();
  result.tests =
      test_groups(distances, grouping, options.permutations, options.bootstrap.seed, context);
  if (points.sampling) {
    result.tests.r_squared =
        estimate_r_squared(all, part.groups, cluster_sizes(result.cohort.groups));
  }
  if (options.distributions) {
    result.distributions = compare_distributions(distances, grouping, options.permutations,
                                                 options.bootstrap.seed, context);
  }
}

}  // namespace

const GroupPair& Comparison::farthest_pair() const {
  return *std::ranges::max_element(pairs, {}, &GroupPair::distance);
}

Comparison compare(const TreeSet& trees, const CompareOptions& options, const Context& context) {
  Comparison result{.options = options, .cohort = make_cohort(trees, options.cohort, context)};
  // How many blocks a trace has to draw from is known only from its distances.
  require_units(result.cohort, Grouping(result.cohort.groups, result.cohort.units),
                result.cohort.has_traces() ? 0 : options.bootstrap.subsample);
  Points points = find_points(result.cohort.trees, options.metric, Repeats::kKept, context);
  const SamplePlan plan =
      plan_sample(workload_with_repeats(points, context), options.sample, context);
  const Cohort part = measure_cohort(points, result.cohort, plan, options.bootstrap.seed, context);
  const Dependence dependence = find_dependence(part, points.distances, context);
  result.options.metric = *points.metric;
  result.has_means = has_means(*points.metric);
  result.caveats = points.caveats;
  result.dependence = extend_dependence(dependence, points, result.cohort);
  find_centres(result, points, part, dependence, context);
  run_tests(result, points, part, dependence, context);
  std::vector<Tree> centres;
  for (const GroupSummary& group : result.groups) centres.push_back(group.centre);
  result.view = draw_cohort(points, plan, centres, context);
  result.sampling = points.sampling;
  if (!find_metric(points.metric->name).unlabelled) {
    result.clades = contrast_clades(result.cohort.trees,
                                    groups_of(result.cohort, result.dependence.independent),
                                    {.rooted = points.metric->options.rooted}, context);
  }
  return result;
}

}  // namespace treeatlas
