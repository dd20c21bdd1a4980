#pragma once

// What `compare` and `classify` share: the distances among a cohort, or among a sample of it. The
// points are the cohort's trees, repeats included.

#include "points/sample_plan.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/points/scored_map.hpp"

namespace treeatlas {

/// About `size` trees, in increasing order. Each group has its share, but a small one more. A unit
/// is in with all its groups or not at all, and a trace is sampled evenly.
std::vector<Index> draw_trees(const Cohort& cohort, std::size_t size, std::uint64_t seed);

/// Allows for repeats, whose distances are worked out only once.
Workload workload_with_repeats(const Points& points, const Context& context);

/// Draws the sample that the `plan` asks for and measures it. Returns its part of the cohort.
Cohort measure_cohort(Points& points, const Cohort& cohort, const SamplePlan& plan,
                      std::uint64_t seed, const Context& context);

/// For all the trees, from the dependence found in the sample. A tree of a trace joins the block of
/// the nearest sampled one.
Dependence extend_dependence(const Dependence& of_sample, const Points& points,
                             const Cohort& cohort);

/// A picture of all the trees.
View draw_cohort(Points& points, const SamplePlan& plan, std::span<const Tree> extras,
                 const Context& context);

}  // namespace treeatlas
