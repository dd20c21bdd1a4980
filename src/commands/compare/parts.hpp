#pragma once

// The steps of `compare` that have files of their own.

#include <string>
#include <vector>

#include "points/cohort_sample.hpp"
#include "treeatlas/analysis/compare.hpp"

namespace treeatlas {

/// The level of the main test, which is PERMANOVA under the chosen metric.
inline constexpr double kMainLevel = 0.05;
/// The level of every further look at the same trees, so that together they add few false alarms.
inline constexpr double kFurtherLevel = 0.01;

/// Whether the settled metric reads lengths or times, and not topology alone.
bool reads_lengths(const MetricChoice& metric);

/// The `trees` of the cohort in their groups and units, with the groups numbered afresh. `rows` are
/// their rows in the distances.
Grouping grouping_of(const Cohort& cohort, std::span<const Index> trees, Labels rows = {});
/// Whether there are two groups, and each has two units.
bool can_be_tested(const Grouping& grouping);

/// Sets the `tests` and all the others that permute distances.
void test_distances(Comparison& result, const Points& points, const MeasuredTrees& measured,
                    const Context& context);

/// Nothing unless every tree has all its lengths. It needs the result's clades.
std::optional<LengthContrast> contrast_lengths(const Comparison& result, const Context& context);

/// It needs the result's clades.
std::vector<LoneTree> place_lone_trees(const Comparison& result, const Points& points,
                                       const MeasuredTrees& measured, const Context& context);

/// The answer on one aspect of the trees, with the least p-value that bears on it.
struct AspectFinding {
  Aspect aspect = Aspect::kTopology;
  bool differs = false;
  double p_value = kNA;
  /// What that had to reach.
  double level = kMainLevel;
};

/// For each aspect that was compared.
std::vector<AspectFinding> findings_of(const Comparison& result);
/// The level at which the lengths or heights are tested.
double level_for_lengths(const Comparison& result);

/// "0.013", with as many digits as it takes not to seem to be at a level that it is above.
std::string p_value_text(double p_value);
/// The sentences on lengths or heights, and on each lone tree.
std::string on_lengths(const Comparison& result);
std::string on_large_trees(const Comparison& result);
std::vector<std::string> on_lone_trees(const Comparison& result);
/// "the root", "the branch to (a and b)" or the like.
std::string name_of_measure(const Comparison& result, const LengthDifference& measure);

}  // namespace treeatlas
