#pragma once

#include <cstddef>
#include <vector>

#include "ranked/band_bound.hpp"

namespace treeatlas::ranked {

struct BeamResult {
  /// The best found, tied to rounding; none if nothing reaches the ceiling.
  std::vector<Choices> best;
  /// No tree that the search dropped for want of width has less energy; infinite if it dropped
  /// none.
  double least_dropped;
};

/// The shortest path through the states, keeping the `width` most promising after each step, and
/// none that the bound shows to end above `ceiling`.
BeamResult beam_search(const ShapeProblem& problem, const BandBound& bound, std::size_t width,
                       double ceiling, const Context& context);

}  // namespace treeatlas::ranked
