#pragma once

// The effective sample size (ESS) of one quantity along a chain, as Tracer defines it: the
// autocovariances are summed in pairs until a pair is not positive. Tracer stops at the lag 2,000,
// which overstates the ESS of a long and sticky chain; these do not.

#include <cstddef>
#include <cstdint>
#include <span>

namespace treeatlas {

enum class PairSums : std::uint8_t {
  kAsInTracer,
  /// No pair counts for more than the one before it (Geyer 1992). The ESS is then never lower than
  /// Tracer's, and is far less often low by chance.
  kMonotone,
};

/// It is at most the number of values, and NA if they are all equal.
double trace_ess(std::span<const double> values, PairSums sums = PairSums::kAsInTracer);

/// The same for the 0s and 1s of a row of `BitTraces`.
double trace_ess(std::span<const std::uint64_t> bits, std::size_t steps,
                 PairSums sums = PairSums::kAsInTracer);

/// An ESS is itself an estimate, and so is the variance of a mean that is worked out from it. These
/// are the degrees of freedom of that variance, for Student's t.
double degrees_of_ess(double ess);

/// What the lowest of so many `estimates` typically is when every true ESS equals the `aim`. A
/// limit that is lowered to this is as strict for many quantities as the aim is for one. It is a
/// whole number, and at least half of the aim.
double lowest_ess_by_chance(double aim, std::size_t estimates);

}  // namespace treeatlas
