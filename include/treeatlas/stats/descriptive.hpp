#pragma once

#include <span>

namespace treeatlas {

/// The quantile of R's `quantile` and NumPy's default.
double quantile(std::span<const double> sorted, double share);

/// Pearson's r; `kNA` if either has no spread.
double correlation(std::span<const double> x, std::span<const double> y);

}  // namespace treeatlas
