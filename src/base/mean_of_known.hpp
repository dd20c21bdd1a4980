#pragma once

#include <cmath>
#include <span>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// The mean of the values that are not NA, or NA if there is none.
inline double mean_of_known(std::span<const double> values) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return count > 0 ? sum / count : kNA;
}

}  // namespace treeatlas
