#pragma once

#include <cstddef>

#include "treeatlas/points/points.hpp"

namespace treeatlas {

struct CentralPoint {
  Index point = kNone;
  /// The weighted mean of the squared distances from it to all the points.
  double variance = kNA;
  /// How many points had theirs worked out.
  std::size_t tried = 0;
};

/// Searches all the `points` for their medoid, in time that is linear in them. The most central of
/// the sample are measured against every point. The points that are nearest to those are then
/// measured against the sample, and the best of them against every point too.
CentralPoint search_for_medoid(const Points& points, const Context& context);

}  // namespace treeatlas
