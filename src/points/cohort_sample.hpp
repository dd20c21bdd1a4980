#pragma once

// What `compare` and `classify` share: the distances among a cohort, or among a sample of it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "points/sample_plan.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/points/view.hpp"

namespace treeatlas {

/// About `size` trees, in increasing order. Each group has its share, but a small one more. A unit
/// is in with all its groups or not at all, and a trace is sampled evenly.
std::vector<Index> draw_trees(const Cohort& cohort, std::size_t size, std::uint64_t seed);

/// With a point for each tree, repeats included. Checks that the metric can compare them.
Workload workload_of(const Cohort& cohort, const MetricChoice& metric, const Context& context);

class CohortSample {
 public:
  /// The cohort must outlive it.
  CohortSample(const Cohort& cohort, const MetricChoice& metric, SamplePlan plan,
               std::uint64_t seed, const Context& context);

  /// None if the sample is the whole cohort. `draw` adds to it.
  const std::optional<Sampling>& sampling() const { return plan_.sampling; }
  /// These three are of the sampled trees alone.
  const Cohort& cohort() const { return part_; }
  const Measured& measured() const { return measured_; }
  const Dependence& dependence() const { return dependence_; }

  /// For all the trees. One of a trace joins the block of the nearest sampled one.
  Dependence whole_dependence() const;
  /// A picture of all the trees.
  View draw(std::span<const Tree> extras, const Context& context);

 private:
  const Cohort* whole_;
  SamplePlan plan_;
  std::vector<Index> trees_;
  Cohort part_;
  /// Empty without a sample.
  PrepareDistances prepare_;
  Measured measured_;
  Dependence dependence_;
};

}  // namespace treeatlas
