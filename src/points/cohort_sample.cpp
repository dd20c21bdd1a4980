#include "points/cohort_sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "points/measure.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The number of trees to draw from each group.
std::vector<std::size_t> quotas_of(const std::vector<std::size_t>& sizes, std::size_t total,
                                   std::size_t wanted) {
  const std::size_t fewest = std::max<std::size_t>(2, wanted / (4 * sizes.size()));
  std::vector<std::size_t> quotas;
  quotas.reserve(sizes.size());
  for (const std::size_t size : sizes)
    quotas.push_back(std::min(size, std::max(fewest, size * wanted / total)));
  return quotas;
}

/// For each unit, its trees by group.
std::vector<std::map<Index, std::vector<Index>>> cells_of(const Cohort& cohort) {
  std::vector<std::map<Index, std::vector<Index>>> cells(cluster_sizes(cohort.units).size());
  for (Index tree = 0; tree < cohort.trees.size(); ++tree)
    cells[cohort.units[tree]][cohort.groups[tree]].push_back(tree);
  return cells;
}

}  // namespace

TreeFeatures features_under(const MetricChoice& metric) {
  const Metric& found = find_metric(metric.name);
  return {metric.options.rooted, found.uses_lengths(metric.options), !found.unlabelled};
}

std::vector<Index> draw_trees(const Cohort& cohort, std::size_t size, std::uint64_t seed) {
  if (size >= cohort.trees.size()) return all_indices(cohort.trees.size());
  const std::vector<std::size_t> sizes = cluster_sizes(cohort.groups);
  const std::vector<std::size_t> quotas = quotas_of(sizes, cohort.trees.size(), size);
  RandomStream random(seed, 1);
  auto units = cells_of(cohort);
  random.shuffle(std::span(units));
  std::vector<std::size_t> taken(sizes.size());
  std::vector<std::size_t> units_taken(sizes.size());
  const auto is_short = [&](const auto& cell) {
    return taken[cell.first] < quotas[cell.first] || units_taken[cell.first] < 2;
  };
  std::vector<Index> chosen;
  for (const auto& cells : units) {
    if (std::ranges::none_of(cells, is_short)) continue;
    for (const auto& [group, trees] : cells) {
      const auto count = std::max<std::size_t>(1, trees.size() * quotas[group] / sizes[group]);
      for (const Index i : random.sample(trees.size(), count)) chosen.push_back(trees[i]);
      taken[group] += count;
      ++units_taken[group];
    }
  }
  std::ranges::sort(chosen);
  return chosen;
}

MeasuredTrees measure_cohort(Points& points, const Cohort& cohort, const SamplePlan& plan,
                             std::uint64_t seed, const Context& context) {
  points.sampling = plan.sampling;
  announce_work(plan, context);
  MeasuredTrees measured{draw_trees(cohort, plan.sampling ? plan.size : SIZE_MAX, seed)};
  std::vector<Index> sample = measured.rows = pick(points.distinct.of_tree, measured.trees);
  std::ranges::sort(sample);
  sample.erase(std::ranges::unique(sample).begin(), sample.end());
  for (Index& row : measured.rows)
    row = static_cast<Index>(std::ranges::lower_bound(sample, row) - sample.begin());
  points.keep_in_sample(sample);
  // Trees that were pruned here may share too few taxa through no fault of the user's.
  measure_sample(points, cohort.on_gaps.empty() ? Incomparable::kRefuse : Incomparable::kEstimate,
                 context);
  if (cohort.on_gaps.empty()) return measured;
  points.caveats.insert(points.caveats.begin(), cohort.on_gaps);
  if (points.estimated_pairs > 0) {
    points.caveats.push_back(fmt::format("the distance is an estimate for {} with too few taxa",
                                         counted(points.estimated_pairs, "pair")));
  }
  return measured;
}

std::optional<Sampling> sampling_of_trees(const Points& points, const MeasuredTrees& measured) {
  std::optional<Sampling> sampling = points.sampling;
  if (sampling) {
    sampling->population = points.trees->size();
    sampling->points = measured.trees;
  }
  return sampling;
}

View draw_cohort(Points& points, std::span<const Tree> extras, const Context& context) {
  if (std::optional<View> view = draw_tiny(*points.trees, *points.metric, extras, context))
    return *std::move(view);
  ScoredMap map = principal_map(points.distances, context);
  if (points.sampling) {
    const std::vector<Place> places =
        place_every_point(points, Labels(points.sample.size()), map.in(2).axes, map, context);
    extend_map(map, places, points.sample);
  }
  View view = view_of(std::move(map), extras.size());
  view.trees = pick(view.trees, points.distinct.of_tree);
  return view;
}

}  // namespace treeatlas
