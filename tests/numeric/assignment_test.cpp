#include "numeric/assignment.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "naive/assignment.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas::assignment_test {
namespace {

/// Even costs that take `levels` values, the extremes among them.
Matrix random_costs(std::size_t size, std::size_t levels, RandomStream& random) {
  Matrix costs(size, size);
  for (double& cost : costs.values()) {
    const std::size_t half = random.below(levels) * (kLargestCost / 2) / (levels - 1);
    cost = static_cast<double>(2 * half);
  }
  return costs;
}

double solve(const Matrix& costs, AlignedVector<Cost>& prices) {
  const std::size_t stride = padded<Cost>(costs.rows());
  AlignedVector<Cost> table(costs.rows() * stride);
  std::vector<const Cost*> rows;
  for (std::size_t row = 0; row < costs.rows(); ++row) {
    std::ranges::copy(costs.row(row), &table[row * stride]);
    rows.push_back(&table[row * stride]);
  }
  AssignmentSolver solver;
  const std::span<const Index> row_of = solver.solve(rows, prices.data());
  EXPECT_TRUE(std::ranges::is_permutation(row_of, all_indices(costs.rows())));
  double total = 0;
  for (std::size_t col = 0; col < row_of.size(); ++col) total += costs(row_of[col], col);
  return total;
}

TEST(Assignment, TheOracleAgreesWithTryingEveryPermutation) {
  RandomStream random(1, 0);
  for (std::size_t trial = 0; trial < 60; ++trial) {
    const Matrix costs = random_costs(1 + trial % 6, 1000, random);
    std::vector<Index> column = all_indices(costs.rows());
    double least = 1e300;
    for (bool more = true; more; more = std::ranges::next_permutation(column).found) {
      double total = 0;
      for (std::size_t row = 0; row < column.size(); ++row) total += costs(row, column[row]);
      least = std::min(least, total);
    }
    EXPECT_EQ(naive::least_assignment(costs), least);
  }
}

TEST(Assignment, IsOptimalFromAnyPricesWithAndWithoutTies) {
  RandomStream random(2, 0);
  for (const std::size_t levels : {2, 5, 1 << 28}) {
    for (std::size_t size = 1; size <= 140; size += 1 + size / 8) {
      const Matrix costs = random_costs(size, levels, random);
      const double least = naive::least_assignment(costs);
      for_each_simd_target([&](std::string_view target) {
        AlignedVector<Cost> prices(padded<Cost>(size));
        for (Cost& price : prices) price = static_cast<Cost>(random.below(3)) * (kLargestCost / 2);
        EXPECT_EQ(solve(costs, prices), least) << target << " " << size;
        EXPECT_LE(std::ranges::max(std::span(prices).first(size)), kLargestCost);
        EXPECT_EQ(solve(costs, prices), least) << target << " " << size << " from its own prices";
      });
    }
  }
}

}  // namespace
}  // namespace treeatlas::assignment_test
