#pragma once

#include <array>
#include <span>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// A summary of a sample of numbers.
struct Spread {
  double mean = kNA;
  double median = kNA;
  /// The first of the shortest intervals that hold 95% of the weight or, where there are no
  /// weights, the nearest whole number of values to 95%, as in BEAST.
  std::array<double, 2> hpd{kNA, kNA};
  std::array<double, 2> range{kNA, kNA};
};

/// `weights` is empty, or has one above 0 for each of the `values`, none of which is NA.
Spread spread_of(std::span<const double> values, std::span<const double> weights = {});

}  // namespace treeatlas
