#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "stats/chain_squares.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// The Frechet autocorrelation of a chain of points (Magee et al. 2024) from lag 0, up to the
/// first pair of lags whose sum is negative (Geyer 1992).
std::vector<double> autocorrelations(const ChainSquares& squares);
std::vector<double> autocorrelations(const Matrix& distances, std::span<const Index> chain,
                                     const Context& context = default_context());

/// The effective sample size from those, by Geyer's initial monotone sequence. It may exceed the
/// chain's length, and is 1 for a chain that never moves.
double frechet_ess(const ChainSquares& squares);

/// The same from the ordinary autocorrelation of a series of numbers.
double effective_size(std::span<const double> series);

/// How far apart points of the chain must be to be as good as independent: thinned to this, the
/// chain's autocorrelations would add under 5% to the variance of a mean.
std::size_t independence_lag(const Matrix& distances, std::span<const Index> chain,
                             const Context& context = default_context());

}  // namespace treeatlas
