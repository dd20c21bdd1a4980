#pragma once

#include <span>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

struct Rhat {
  /// NA if all values are equal, and infinite if they differ only between halves of runs.
  double value = kNA;
  /// The chance of so large a value among runs of one distribution, at their effective sizes.
  double p_value = 1;
};

/// The rank-normalised split R-hat of Vehtari et al. (2021): the larger of those of the values and
/// of their distances from the median. Each run has at least four finite values, and they may
/// differ in length. The p-value is worked out only if R-hat is at least `least_tested`.
Rhat rank_rhat(std::span<const std::span<const double>> runs, double least_tested);

/// The positions of the finite `values`, from that of the lowest. It is several times as fast as a
/// comparison sort.
std::vector<Index> increasing_order(std::span<const double> values);

}  // namespace treeatlas
