#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "treeatlas/stats/group_tests.hpp"

namespace treeatlas {

/// Whether groups have the same shape, wherever they lie. Distances that share a point are not
/// independent, so the tests permute points and not distances.
struct DistanceDistributions {
  /// More points are represented by a random sample of about this many.
  static constexpr std::size_t kMostPoints = 400;

  std::size_t points_used = 0;
  /// The edges of equal bins of distance, and for each group the share of its pairs in each bin.
  std::vector<double> edges;
  Matrix histograms;
  /// On the distances within each group: Kolmogorov and Smirnov's largest gap between two groups'
  /// distributions, and chi-square on deciles.
  TestResult kolmogorov_smirnov;
  TestResult chi_square;
  /// Chi-square on the distance matrices of triples within each group, classed by the quartiles of
  /// their three distances.
  TestResult matrix_chi_square;
};

DistanceDistributions compare_distributions(const Matrix& distances, const Grouping& grouping,
                                            std::size_t permutations, std::uint64_t seed,
                                            const Context& context = default_context());

}  // namespace treeatlas
