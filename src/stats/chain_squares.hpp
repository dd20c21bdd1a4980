#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/space/distances.hpp"

namespace treeatlas {

/// Sums of the squared distances within a chain of points.
struct ChainSquares {
  /// For each point, to the points before it, and to those after it.
  std::vector<double> earlier;
  std::vector<double> later;
  /// For each lag, over the pairs so far apart.
  std::vector<double> by_lag;
};

/// Streams the distances by tiles, in memory linear in the chain. With a `stride` of 1 the sums are
/// exact. Otherwise they are estimates in about 1 / `stride` of the time: every pair counts at
/// short lags and at multiples of the stride, and the lags between those are interpolated.
ChainSquares chain_squares(const Distances& distances, std::span<const Index> chain,
                           std::size_t stride = 1, const Context& context = default_context());

}  // namespace treeatlas
