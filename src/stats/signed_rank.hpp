#pragma once

#include <cstddef>
#include <span>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

struct SignedRanks {
  std::size_t pairs = 0;
  /// How many of their differences are above and below 0.
  std::size_t above = 0;
  std::size_t below = 0;
  /// Two-sided; NA if every difference is 0.
  double p_value = kNA;
};

/// Up to so many differences, the p-value counts every way to give them signs. Above, it is the
/// normal approximation, which by then is within 0.001.
inline constexpr std::size_t kMostExactSignedRanks = 300;

/// Wilcoxon's (1945) test of whether paired `differences` are symmetric about 0. Those that are 0
/// are left out, and tied sizes have their mean rank.
SignedRanks signed_rank_test(std::span<const double> differences);

}  // namespace treeatlas
