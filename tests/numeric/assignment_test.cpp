#include "numeric/assignment.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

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

AlignedVector<Cost> table_of(const Matrix& costs) {
  const std::size_t stride = padded<Cost>(costs.cols());
  AlignedVector<Cost> table(costs.rows() * stride);
  for (std::size_t row = 0; row < costs.rows(); ++row)
    std::ranges::copy(costs.row(row), &table[row * stride]);
  return table;
}

void expect_whole_is_optimal(const Matrix& costs) {
  const double least = naive::least_assignment(costs);
  const AlignedVector<Cost> table = table_of(costs);
  for_each_simd_target([&](std::string_view target) {
    AssignmentSolver solver;
    const auto columns = solver.solve_whole(table.data(), static_cast<Index>(costs.rows()));
    EXPECT_TRUE(std::ranges::is_permutation(columns, all_indices(costs.rows())));
    double total = 0;
    for (std::size_t row = 0; row < columns.size(); ++row) total += costs(row, columns[row]);
    EXPECT_EQ(total, least) << target << " " << costs.rows();
  });
}

/// Some rows of a table, and as many of its columns.
struct Part {
  std::vector<Index> rows;
  std::vector<Index> columns;
};

double least_total(const Matrix& costs, const Part& part) {
  Matrix own(part.rows.size(), part.rows.size());
  for (std::size_t i = 0; i < own.rows(); ++i) {
    for (std::size_t j = 0; j < own.cols(); ++j) own(i, j) = costs(part.rows[i], part.columns[j]);
  }
  return part.rows.empty() ? 0 : naive::least_assignment(own);
}

/// Solves the parts as one batch, and returns their totals.
std::vector<double> solve_batch(const Matrix& costs, std::span<const Part> parts) {
  const AlignedVector<Cost> table = table_of(costs);
  std::vector<std::uint32_t> flags(padded<Cost>(costs.cols()));
  AssignmentSolver solver;
  solver.start(parts.size(), table.data(), flags.size(), costs.cols());
  for (std::size_t k = 0; k < parts.size(); ++k) {
    for (const Index column : parts[k].columns) flags[column] |= 1U << k;
    std::ranges::copy(parts[k].rows, solver.rows_of(k));
    solver.add({static_cast<Index>(parts[k].rows.size()), 1U << k, flags.data()});
  }
  solver.solve();
  std::vector<double> totals(parts.size());
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const std::span<const Index> columns = solver.columns_of(k);
    EXPECT_TRUE(std::ranges::is_permutation(columns, parts[k].columns));
    for (std::size_t i = 0; i < columns.size(); ++i)
      totals[k] += costs(parts[k].rows[i], columns[i]);
  }
  return totals;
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

TEST(Assignment, IsOptimalWithAndWithoutTies) {
  RandomStream random(2, 0);
  for (const std::size_t levels : {2, 5, 1 << 28}) {
    for (std::size_t size = 1; size <= 140; size += 1 + size / 8)
      expect_whole_is_optimal(random_costs(size, levels, random));
  }
}

TEST(Assignment, EachProblemOfABatchIsOptimalOnItsOwnRowsAndColumns) {
  RandomStream random(3, 0);
  for (const std::size_t levels : {2, 5, 1 << 28}) {
    for (std::size_t width = 1; width <= 140; width += 1 + width / 4) {
      const Matrix costs = random_costs(width, levels, random);
      std::vector<Part> parts(AssignmentBatch::kMostProblems - random.below(4));
      std::vector<double> least;
      for (Part& part : parts) {
        const std::size_t size = random.below(width + 1);
        part = {random.sample(width, size), random.sample(width, size)};
        least.push_back(least_total(costs, part));
      }
      for_each_simd_target([&](std::string_view target) {
        EXPECT_EQ(solve_batch(costs, parts), least) << target << " " << width;
      });
    }
  }
}

/// With costs that are products (Machol & Wien 1976), each search passes through every row that has
/// been placed, so the solver turns to rough prices.
TEST(Assignment, IsOptimalAfterFindingRoughPrices) {
  constexpr std::size_t kSize = 300;
  constexpr std::size_t kStep = kLargestCost / (2 * kSize * kSize);
  RandomStream random(4, 0);
  for (const std::size_t noise : {std::size_t{1}, 4 * kStep}) {
    Matrix costs(kSize, kSize);
    for (std::size_t i = 0; i < kSize; ++i) {
      for (std::size_t j = 0; j < kSize; ++j)
        costs(i, j) = static_cast<double>(2 * (i * j * kStep + random.below(noise)));
    }
    expect_whole_is_optimal(costs);
  }
}

}  // namespace
}  // namespace treeatlas::assignment_test
