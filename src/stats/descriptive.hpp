#pragma once

#include <span>
#include <vector>

#include <limits>
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

double mean_of(std::span<const double> values);
/// Of the mean of independent values; NA for under two.
double standard_error(std::span<const double> values);
/// The same where only whole `units`, numbered from 0 with none missed, are independent.
double standard_error(std::span<const double> values, std::span<const Index> units);
void subtract_mean(std::span<double> values);

/// The quantile of R's `quantile` and NumPy's default.
double quantile(std::span<const double> sorted, double share);

/// The least-squares line of y on x. What needs a spread that is not there is `kNA`.
struct Line {
  double slope = kNA;
  double intercept = kNA;
  /// Pearson's r.
  double correlation = kNA;
};

Line fit_line(std::span<const double> x, std::span<const double> y);
inline double correlation(std::span<const double> x, std::span<const double> y) {
  return fit_line(x, y).correlation;
}

/// The adjusted R^2 of `y` on the first of the `axes`, the first two, and so on. Points where `y`
/// is NA are left out. NA where too few are left, or `y` is constant.
std::vector<double> adjusted_r_squared(const Matrix& axes, std::span<const double> y);

}  // namespace treeatlas
