#pragma once

// Matching the splits of two trees takes time with the cube of those that differ, so a useful
// sample of trees with a thousand leaves would take hours. Their distance is then estimated as a
// weighted sum of two quick ones: the same metric on a random part of the taxa, which sees the deep
// differences, and 'rf' on all the taxa, which sees the shallow ones. The weights are fitted to
// some exact distances, which also give the error. Such a sum is itself a metric.

#include <cstdint>

#include "points/sample_plan.hpp"

namespace treeatlas {

/// If the limit of work, and not memory, holds the `plan` to a small sample, gives it a larger one
/// and, if need be, the number of taxa from which to estimate its distances.
void widen_sample(SamplePlan& plan, const Points& points, std::uint64_t seed,
                  const Context& context);

/// The estimates for a sample that has `taxa_measured`. Sets its `distance_error`.
PrepareDistances prepare_estimates(Points& points, std::uint64_t seed, const Context& context);

}  // namespace treeatlas
