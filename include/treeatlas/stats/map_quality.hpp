#pragma once

#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// How well a map keeps the original distances (Venna & Kaski 2001), judged on each point's 10
/// nearest neighbours, or fewer among under 21 points.
struct MapQuality {
  static constexpr double kTrustworthy = 0.95;

  /// Falls from 1 as points that look close turn out to be far apart.
  double trustworthiness = 1;
  /// Falls from 1 as close points are drawn far apart.
  double continuity = 1;
  /// Pearson's r between original and mapped distances; NA if either are all equal.
  double correlation = kNA;
  /// The standard errors of the first two, if the points are a random sample.
  double trustworthiness_error = kNA;
  double continuity_error = kNA;

  bool is_trustworthy() const {
    return trustworthiness > kTrustworthy && continuity > kTrustworthy;
  }
};

/// The quality of the first `fewest` axes, of one more, and so on; `axes` has one in each row.
/// Distances that agree to seven digits are tied, and ties go by input order. O(axes * points^2). A
/// `step` above 1 gives an estimate from the neighbours of every such point.
std::vector<MapQuality> map_quality(const Matrix& distances, const Matrix& axes,
                                    const Context& context = default_context(),
                                    std::size_t fewest = 1, std::size_t step = 1);

}  // namespace treeatlas
