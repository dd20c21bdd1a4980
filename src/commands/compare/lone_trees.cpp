// Could a single tree, such as a published one, be one of a group's?

#include <algorithm>
#include <cmath>

#include "commands/compare/parts.hpp"
#include "stats/descriptive.hpp"
#include "structure/clear_clades.hpp"
#include "tree/split_values.hpp"

namespace treeatlas {
namespace {

/// Each tree's mean distance to the others is ranked with the lone tree among them, so that under
/// the null hypothesis all are alike.
void rank_by_distance(LoneTree& lone, const Matrix& distances, const Grouping& grouping) {
  std::vector<double> counts = grouping.by_row(lone.against);
  const std::vector<double> own = grouping.by_row(lone.group);
  const auto own_row = static_cast<std::size_t>(std::ranges::max_element(own) - own.begin());
  const double others = std::reduce(counts.begin(), counts.end());
  ++counts[own_row];
  const auto mean_from = [&](std::size_t row) {
    return std::inner_product(counts.begin(), counts.end(), distances.row(row).begin(), 0.0) /
           others;
  };
  std::vector<double> means{lone.distance = mean_from(own_row)};
  for (std::size_t row = 0; row < counts.size(); ++row) {
    const auto members = static_cast<std::size_t>(counts[row]) - (row == own_row ? 1 : 0);
    if (members > 0) means.insert(means.end(), members, mean_from(row));
  }
  lone.p_value = p_value_of(means);
  lone.usual_distance = mean_of(std::span(means).subspan(1));
}

void rank_by_extent(LoneTree& lone, const Cohort& cohort, bool dated, double level) {
  constexpr double kRounding = 1e-4;
  std::vector<double> extents;
  for (std::size_t tree = 0; tree < cohort.trees.size(); ++tree) {
    if (cohort.groups[tree] == lone.group) lone.extent = extent_of(cohort.trees[tree], dated);
    if (cohort.groups[tree] == lone.against)
      extents.push_back(extent_of(cohort.trees[tree], dated));
  }
  std::ranges::sort(extents);
  lone.usual_extents = {quantile(extents, (1 - level) / 2), quantile(extents, (1 + level) / 2)};
  const double slack = kRounding * std::abs(lone.extent);
  const auto as_low = std::ranges::upper_bound(extents, lone.extent + slack) - extents.begin();
  const auto as_high = extents.end() - std::ranges::lower_bound(extents, lone.extent - slack);
  lone.extent_p_value = std::min(1.0, 2 * static_cast<double>(std::min(as_low, as_high) + 1) /
                                          static_cast<double>(extents.size() + 1));
}

void count_clades(LoneTree& lone, const Comparison& result, const Labels& topologies) {
  const Labels& groups = result.cohort.groups;
  const Index own = topologies[std::ranges::find(groups, lone.group) - groups.begin()];
  for (std::size_t tree = 0; tree < groups.size(); ++tree)
    lone.same_topology += groups[tree] == lone.against && topologies[tree] == own ? 1 : 0;
  for (const CladeDifference& clade : result.clades.clades) {
    if (clade.frequencies[lone.group] != 1) continue;
    ++lone.clades;
    lone.supported += clade.frequencies[lone.against] > 0.5 ? 1 : 0;
  }
  lone.lacked = clades_lacked(result.clades.clades, lone.group, lone.against).size();
}

}  // namespace

std::vector<LoneTree> place_lone_trees(const Comparison& result, const Points& points,
                                       const MeasuredTrees& measured, const Context& context) {
  const Cohort& cohort = result.cohort;
  const std::vector<Index> groups = all_indices(cohort.group_names.size());
  std::vector<LoneTree> all;
  for (const Index group : groups) {
    for (const Index against : groups) {
      if (result.is_lone(group) && !result.is_lone(against)) all.push_back({group, against});
    }
  }
  if (all.empty()) return all;
  const Grouping grouping = grouping_of(cohort, measured.trees, measured.rows);
  const Topologies topologies =
      distinct_topologies(cohort.trees, result.options.metric.options.rooted, context);
  for (LoneTree& lone : all) {
    context.stop_if_asked();
    rank_by_distance(lone, points.distances, grouping);
    count_clades(lone, result, topologies.of_tree);
    if (result.lengths) rank_by_extent(lone, cohort, result.lengths->dated, result.options.level);
  }
  return all;
}

}  // namespace treeatlas
