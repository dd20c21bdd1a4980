#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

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
                       const Context& context = {});

}  // namespace treeatlas
