#pragma once

#include <cmath>
#include <vector>

namespace treeatlas {

/// The values that an axis covers. It starts empty, and ignores NA.
struct AxisRange {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void include(double value) { *this = {std::fmin(low, value), std::fmax(high, value)}; }
  double width() const { return high - low; }
  void widen_to(double width) { *this = {(low + high - width) / 2, (low + high + width) / 2}; }
  void pad(double share) {
    if (low > high) *this = {0, 1};
    widen_to(width() > 0 ? width() * (1 + share) : 1);
  }

  /// 1, 2 or 5 times a power of ten, of which from 3 to 9 fit in the range.
  double step() const {
    const double power = std::pow(10, std::floor(std::log10(width() / 4)));
    return power * (width() / power > 18 ? 5 : (width() / power > 8 ? 2 : 1));
  }

  /// The multiples of `step` in the range.
  std::vector<double> ticks() const {
    const double each = step();
    std::vector<double> found;
    for (int i = 0; i < 20 && (std::ceil(low / each) + i) * each <= high; ++i)
      found.push_back((std::ceil(low / each) + i) * each + 0.0);
    return found;
  }
};

}  // namespace treeatlas
