#pragma once

// Which of many measurements of each point differ between groups?

#include <cstdint>
#include <span>
#include <vector>

#include "treeatlas/stats/groups.hpp"

namespace treeatlas {

/// `values` has a row for each measure and a column for each point, and may hold NA. A measure's
/// statistic is the largest z of one group's sum of ranks, once the points are counted as fewer by
/// its autocorrelation time in `times`. Its p-value is against the largest statistic of each
/// permutation, and so allows for the number of measures and for their correlation (Westfall &
/// Young 1993). The first measure is given about as much weight as all the others together.
std::vector<TestResult> test_measures(const Matrix& values, std::span<const double> times,
                                      const Grouping& grouping, std::size_t permutations,
                                      std::uint64_t seed, const Context& context);

}  // namespace treeatlas
