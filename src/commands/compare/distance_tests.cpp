// The tests of `compare` that permute the groups over distances.

#include <algorithm>
#include <cmath>
#include <functional>

#include "commands/compare/parts.hpp"
#include "points/measure.hpp"
#include "tree/split_values.hpp"

namespace treeatlas {
namespace {

/// For trees that are as far apart as the chains need.
Grouping thinned_grouping(const Comparison& result, std::span<const Index> trees, Labels rows) {
  Grouping grouping = grouping_of(result.cohort, trees, std::move(rows));
  grouping.set_inflation(inflation_among(trees, result.cohort.groups, result.dependence));
  return grouping;
}

GroupTests run_permutations(const Comparison& result, const Matrix& distances,
                            const Grouping& grouping, const Context& context) {
  if (!can_be_tested(grouping)) return {};
  return test_groups(distances, grouping, result.options.permutations,
                     result.options.bootstrap.seed, context);
}

/// PERMANOVA of `versions` of the cohort's `trees`, under any metric.
TestResult test_afresh(const Comparison& result, std::span<const Index> trees,
                       const TreeSet& versions, const MetricChoice& metric,
                       const Context& context) {
  if (trees.empty()) return {};
  Points points = find_points(versions, metric, Repeats::kMerged, context.quiet());
  measure_sample(points, Incomparable::kEstimate, context.without_notices());
  const Grouping grouping = thinned_grouping(result, trees, points.distinct.of_tree);
  return run_permutations(result, points.distances, grouping, context).location;
}

/// The main test cannot tell topology from lengths if its metric reads both.
TestResult test_topology(const Comparison& result, std::span<const Index> trees,
                         const Context& context) {
  const MetricChoice& main = result.options.metric;
  const Metric& metric = find_metric(main.name);
  const MetricChoice plain{std::string(metric.unlabelled ? metric.second_opinion : "rf"),
                           {.rooted = main.options.rooted, .reading = main.options.reading}};
  return test_afresh(result, trees, result.cohort.trees.subset(trees), plain, context);
}

/// The positions of the few trees, if there are such, that are far longer than the others and so
/// hold most of the sum of squares. The longest comes first.
std::vector<Index> very_large(const std::vector<double>& lengths) {
  constexpr double kTimesMedian = 3;
  constexpr std::size_t kTreesForEach = 5;
  std::vector<Index> large = all_indices(lengths.size());
  std::ranges::stable_sort(large, std::greater(), [&](Index i) { return lengths[i]; });
  const double median = lengths[large[large.size() / 2]];
  std::erase_if(large, [&](Index i) { return lengths[i] <= kTimesMedian * median; });
  large.resize(std::min(large.size(), lengths.size() / kTreesForEach));
  const auto squares = [](const std::vector<double>& values) {
    return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  };
  return 2 * squares(pick(lengths, large)) > squares(lengths) ? large : std::vector<Index>();
}

Tree scaled_by(const Tree& tree, double factor) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Node& node : nodes) node.length *= factor;
  return {std::move(nodes), tree.is_rooted()};
}

std::optional<LargeTrees> weigh_large_trees(const Comparison& result, const Matrix& distances,
                                            const MeasuredTrees& tested, const Context& context) {
  const TreeSet& trees = result.cohort.trees;
  const Metric& metric = find_metric(result.options.metric.name);
  if (metric.scales_trees || metric.unlabelled ||
      !std::ranges::all_of(trees.trees(), &Tree::has_branch_lengths))
    return std::nullopt;
  std::vector<double> lengths;
  for (const Index tree : tested.trees) lengths.push_back(extent_of(trees[tree], false));
  const std::vector<Index> large = very_large(lengths);
  if (large.empty()) return std::nullopt;
  LargeTrees found{pick(tested.trees, large)};

  std::vector<Index> others = all_indices(lengths.size());
  std::erase_if(others, [&](Index i) { return lengths[i] >= lengths[large.back()]; });
  const Grouping rest =
      thinned_grouping(result, pick(tested.trees, others), pick(tested.rows, others));
  found.without = run_permutations(result, distances, rest, context).location;

  TreeSet scaled = trees.empty_copy();
  std::vector<Index> with_length;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (lengths[i] <= 0) continue;
    const Index tree = with_length.emplace_back(tested.trees[i]);
    scaled.add(scaled_by(trees[tree], 1 / lengths[i]), trees.info(tree));
  }
  found.proportions = test_afresh(result, with_length, scaled, result.options.metric, context);
  return found;
}

TestResult test_values(const Comparison& result, const Matrix& distances,
                       const MeasuredTrees& tested, const Context& context) {
  std::vector<double> levels = pick(result.cohort.values, tested.trees);
  std::ranges::sort(levels);
  levels.erase(std::ranges::unique(levels).begin(), levels.end());
  Labels level_of;
  for (const double value : pick(result.cohort.values, tested.trees))
    level_of.push_back(
        static_cast<Index>(std::ranges::lower_bound(levels, value) - levels.begin()));
  Grouping grouping(level_of, pick(result.cohort.units, tested.trees), tested.rows);
  grouping.set_inflation(inflation_among(tested.trees, result.cohort.groups, result.dependence));
  return test_trend(distances, grouping, levels, result.options.permutations,
                    result.options.bootstrap.seed, context);
}

/// That test samples a few hundred trees itself, so it need not be shown very many.
DistanceDistributions test_distributions(const Comparison& result, const Matrix& distances,
                                         const MeasuredTrees& tested, const Context& context) {
  constexpr std::size_t kMostShown = 2000;
  const CompareOptions& options = result.options;
  Cohort part = result.cohort;
  part.keep(tested.trees);
  const std::vector<Index> shown = draw_trees(part, kMostShown, options.bootstrap.seed);
  return compare_distributions(distances.among(pick(tested.rows, shown)), grouping_of(part, shown),
                               options.permutations, options.bootstrap.seed, context);
}

MeasuredTrees some_of(const MeasuredTrees& measured, std::span<const Index> positions) {
  return {pick(measured.trees, positions), pick(measured.rows, positions)};
}

}  // namespace

bool reads_lengths(const MetricChoice& metric) {
  const Metric& found = find_metric(metric.name);
  return found.unlabelled ? found.with_times : found.uses_lengths(metric.options);
}

Grouping grouping_of(const Cohort& cohort, std::span<const Index> trees, Labels rows) {
  Labels groups = pick(cohort.groups, trees);
  const std::vector<std::size_t> sizes = cluster_sizes(groups);
  Labels renumbered(sizes.size());
  for (std::size_t group = 1; group < sizes.size(); ++group)
    renumbered[group] = renumbered[group - 1] + (sizes[group - 1] > 0 ? 1 : 0);
  return {pick(renumbered, groups), pick(cohort.units, trees), std::move(rows)};
}

bool can_be_tested(const Grouping& grouping) {
  return grouping.group_count() > 1 && std::ranges::min(grouping.unit_counts()) > 1;
}

void test_distances(Comparison& result, const Points& points, const MeasuredTrees& measured,
                    const Context& context) {
  const Cohort& cohort = result.cohort;
  const Matrix& distances = points.distances;
  std::vector<Index> positions = independent_among(measured.trees, result.dependence);
  if (!cohort.values.empty())
    result.trend = test_values(result, distances, some_of(measured, positions), context);
  std::erase_if(positions,
                [&](Index i) { return result.is_lone(cohort.groups[measured.trees[i]]); });
  const MeasuredTrees tested = some_of(measured, positions);
  const Grouping grouping = thinned_grouping(result, tested.trees, tested.rows);
  if (!can_be_tested(grouping)) return;
  result.tested_trees = tested.trees.size();
  result.arrangements = grouping.arrangements();
  result.tests = run_permutations(result, distances, grouping, context);
  const bool has_all_groups = grouping.group_count() == cohort.group_names.size();
  if (has_all_groups && tested.trees.size() < cohort.trees.size() &&
      !std::isnan(result.tests.r_squared)) {
    // The share among a few trees is too high.
    const Grouping sample = grouping_of(cohort, measured.trees, measured.rows);
    result.tests.r_squared = estimate_r_squared(distances, sample, cluster_sizes(cohort.groups));
  }
  if (reads_lengths(result.options.metric)) {
    result.topology = test_topology(result, tested.trees, context);
    result.large_trees = weigh_large_trees(result, distances, tested, context);
  }
  if (result.options.distributions && has_all_groups)
    result.distributions = test_distributions(result, distances, tested, context);
}

}  // namespace treeatlas
