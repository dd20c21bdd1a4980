#pragma once

// What `compare` and `classify` share: the distances among a cohort, or among a sample of it. The
// points are the cohort's distinct trees, so repeats cost next to nothing.

#include "load/dependence.hpp"
#include "points/sample_plan.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/points/scored_map.hpp"

namespace treeatlas {

/// What the settled metric reads.
TreeFeatures features_under(const MetricChoice& metric);

/// About `size` trees, in increasing order. Each group has its share, but a small one more. A unit
/// is in with all its groups or not at all.
std::vector<Index> draw_trees(const Cohort& cohort, std::size_t size, std::uint64_t seed);

/// The trees of a cohort whose distances are known.
struct MeasuredTrees {
  /// In increasing order.
  std::vector<Index> trees;
  /// Each one's row in the points' distances.
  Labels rows;
};

/// Draws the sample that the `plan` asks for and measures it.
MeasuredTrees measure_cohort(Points& points, const Cohort& cohort, const SamplePlan& plan,
                             std::uint64_t seed, const Context& context);

/// The points' `sampling`, if any, told in trees.
std::optional<Sampling> sampling_of_trees(const Points& points, const MeasuredTrees& measured);

/// A picture of all the trees. As in `explore`, its map has a point for each distinct tree.
View draw_cohort(Points& points, std::span<const Tree> extras, const Context& context);

}  // namespace treeatlas
