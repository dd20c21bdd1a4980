#pragma once

#include <cstddef>
#include <cstdint>

#include "treeatlas/stats/grouping.hpp"

namespace treeatlas {

struct TestResult {
  double statistic = kNA;
  double p_value = kNA;
};

/// Permutation tests of whether groups come from one distribution.
struct GroupTests {
  /// PERMANOVA's pseudo-F (Anderson 2001), and the share of the variance that is between groups.
  TestResult location;
  double r_squared = kNA;
  /// The F of the points' distances to their groups' centroids (Anderson 2006), found afresh under
  /// each permutation.
  TestResult spread;
  /// The energy statistic (Szekely & Rizzo 2004; Rizzo & Szekely 2010), which sees any difference.
  TestResult energy;
};

/// Every group needs two units. O(permutations * points^2).
GroupTests test_groups(const Matrix& distances, const Grouping& grouping, std::size_t permutations,
                       std::uint64_t seed, const Context& context = default_context());

/// From a sample that has two points of each group at least, estimates the `r_squared` of all the
/// points, whose groups have these `sizes`. The sample's own is too high, and follows its sizes.
double estimate_r_squared(const Matrix& distances, const Labels& groups,
                          const std::vector<std::size_t>& sizes);

}  // namespace treeatlas
