#include "treeatlas/analysis/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "treeatlas/base/text.hpp"
#include "treeatlas/stats/centres.hpp"
#include "treeatlas/stats/descriptive.hpp"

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

void find_centres(Comparison& result, const Measured& measured, const Context& context) {
  const Grouping grouping(result.cohort.groups, result.dependence.units);
  const CompareOptions& options = result.options;
  require_units(result.cohort, grouping, options.bootstrap.subsample);
  const TreeMeans means = measured.centres(context);
  if (!means.caveat.empty()) result.caveats.push_back(means.caveat);
  std::vector<std::unique_ptr<Centre>> centres(grouping.group_count());
  const auto find = [&](std::size_t group) {
    centres[group] = means.find(members_of(grouping.groups(), static_cast<Index>(group)), nullptr);
  };
  parallel_for(context, centres.size(), find, "centres");
  result.bootstrap = bootstrap_centres(means.find, centres, grouping, options.bootstrap, context);
  for (Index group = 0; group < centres.size(); ++group) {
    result.groups.push_back({cluster_sizes(grouping.groups())[group], grouping.unit_counts()[group],
                             measured.tree_of(*centres[group]),
                             centres[group]->variance(members_of(grouping.groups(), group)),
                             percentiles(result.bootstrap.within.row(group), options.level)});
    for (Index other = group + 1; other < centres.size(); ++other) {
      result.pairs.push_back(
          {group, other, centres[group]->distance_to(*centres[other]),
           percentiles(result.bootstrap.between.row(result.pairs.size()), options.level)});
    }
  }
}

void run_tests(Comparison& result, const Matrix& all, const Context& context) {
  const std::vector<Index>& used = result.dependence.independent;
  const Grouping grouping(pick(result.cohort.groups, used), pick(result.cohort.units, used));
  if (grouping.group_count() < result.groups.size() || std::ranges::min(grouping.unit_counts()) < 2)
    return;
  const Matrix thinned = used.size() < all.rows() ? all.among(used) : Matrix();
  const Matrix& distances = used.size() < all.rows() ? thinned : all;
  const CompareOptions& options = result.options;
  result.arrangements = grouping.arrangements();
  result.tests =
      test_groups(distances, grouping, options.permutations, options.bootstrap.seed, context);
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
  const bool has_traces =
      std::ranges::any_of(trees.runs(), [](const Run& run) { return !run.sampler.empty(); });
  require_units(result.cohort, Grouping(result.cohort.groups, result.cohort.units),
                has_traces ? 0 : options.bootstrap.subsample);
  const Measured measured(result.cohort.trees, options.metric, context);
  result.options.metric = measured.metric();
  result.has_means = measured.has_means();
  result.caveats = measured.caveats();
  result.dependence = find_dependence(result.cohort, measured.distances());
  find_centres(result, measured, context);
  run_tests(result, measured.distances(), context);
  std::vector<Tree> centres;
  for (const GroupSummary& group : result.groups) centres.push_back(group.centre);
  result.view = draw(measured, centres, context);
  if (!find_metric(measured.metric().name).unlabelled) {
    result.clades =
        contrast_clades(measured.trees(), {result.cohort.group_names, result.cohort.groups},
                        {.rooted = measured.metric().options.rooted}, context);
  }
  return result;
}

}  // namespace treeatlas
