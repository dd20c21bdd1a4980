#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// The Frechet autocorrelation of a `chain` of points (Magee et al. 2024) from lag 0, up to the
/// first pair of lags whose sum is negative (Geyer 1992).
std::vector<double> autocorrelations(const Matrix& distances, std::span<const Index> chain);

/// How far apart points of the chain must be to be as good as independent: thinned to this, the
/// chain's autocorrelations would add under 5% to the variance of a mean.
std::size_t independence_lag(const Matrix& distances, std::span<const Index> chain);

}  // namespace treeatlas
