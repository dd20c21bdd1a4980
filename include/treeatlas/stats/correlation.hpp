#pragma once

#include <span>

namespace treeatlas {

/// Pearson's r; `kNA` if either has no spread.
double correlation(std::span<const double> x, std::span<const double> y);

}  // namespace treeatlas
