#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// Ranks from a half, with tied values at their mean.
std::vector<double> ranks_of(std::span<const double> values);

struct RankCorrelation {
  /// NA if either variable is constant.
  double rho = kNA;
  /// Two-sided.
  double p_value = kNA;
};

/// Spearman's correlation, with tied values at their mean rank, tested by so many `permutations`.
RankCorrelation spearman(std::span<const double> x, std::span<const double> y,
                         std::size_t permutations, std::uint64_t seed);

}  // namespace treeatlas
