#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

inline constexpr std::size_t kIsolationNeighbours = 10;

struct Outliers {
  /// Each point's distance to its 10th nearest neighbour (a nearer one, among under 31 points).
  std::vector<double> isolation;
  /// The upper quartile of those plus three interquartile ranges, and at least 1.75 times their
  /// median: where most points are equally isolated, a little more means nothing.
  double fence = kNA;
  /// The points beyond the fence, except those with enough company to be a cluster within the
  /// fence or within half their isolation.
  std::vector<bool> is_outlier;
};

/// `counts[i]` is the number of trees that point i stands for. Under 8 points have no outliers.
Outliers find_outliers(const Matrix& distances, std::span<const std::size_t> counts,
                       const Context& context = default_context(), double least_fence = 0);

/// The isolation of a new point, from its distances to the others, of which any may be NA.
/// Infinite if too few are known.
double isolation_among(std::span<const double> row);

/// The same rule for such a point, given the `fence` and the `counts` of the others. They must
/// be company enough without it, or it would be in while they are out.
bool is_outlier_among(std::span<const double> row, std::span<const std::size_t> counts,
                      double fence);

}  // namespace treeatlas
