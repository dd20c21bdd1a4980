#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numbers>
#include <numeric>
#include <span>
#include <vector>

#include "numeric/eigenvectors.hpp"
#include "numeric/minimize.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas::solvers_test {
namespace {

double inner(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// A diagonal matrix seen in a random mirror, which has the same eigenvalues and no zeros.
SymmetricOperator with_eigenvalues(const std::vector<double>& values) {
  RandomStream random(7, values.size());
  std::vector<double> normal(values.size());
  for (double& entry : normal) entry = random.uniform() - 0.5;
  return [=](std::span<const double> in, std::span<double> out) {
    const auto reflect = [&] {
      const double share = 2 * inner(normal, out) / inner(normal, normal);
      for (std::size_t i = 0; i < out.size(); ++i) out[i] -= share * normal[i];
    };
    std::ranges::copy(in, out.begin());
    reflect();
    for (std::size_t i = 0; i < out.size(); ++i) out[i] *= values[i];
    reflect();
  };
}

void expect_top_eigenpairs(std::vector<double> values, std::size_t count) {
  const SymmetricOperator multiply = with_eigenvalues(values);
  const Eigenpairs found = top_eigenpairs(multiply, values.size(), count);
  std::ranges::sort(values, std::greater{});
  ASSERT_EQ(found.values.size(), count);
  std::vector<double> product(values.size());
  for (std::size_t i = 0; i < count; ++i) {
    EXPECT_NEAR(found.values[i], values[i], 1e-9) << i;
    multiply(found.vectors.row(i), product);
    for (std::size_t j = 0; j < product.size(); ++j)
      ASSERT_NEAR(product[j], values[i] * found.vectors(i, j), 1e-9) << i;
    for (std::size_t j = 0; j <= i; ++j)
      EXPECT_NEAR(inner(found.vectors.row(i), found.vectors.row(j)), i == j ? 1 : 0, 1e-12);
  }
}

TEST(Eigenpairs, AreThoseOfRandomSpectraOnBothSidesOfTheDenseLimit) {
  for (const std::size_t size : {40U, 129U, 500U}) {
    RandomStream random(3, size);
    std::vector<double> values(size);
    for (double& value : values) value = 3 * random.uniform() - 2;
    for (const std::size_t count : {1U, 2U, 10U, 39U}) expect_top_eigenpairs(values, count);
  }
}

TEST(Eigenpairs, TellApartTheCloseValuesOfAPath) {
  std::vector<double> values(300);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = std::cos(std::numbers::pi * static_cast<double>(i) / 300);
  expect_top_eigenpairs(values, 5);
}

TEST(Eigenpairs, IncludeRepeatedValuesAndZerosOfALowRank) {
  std::vector<double> values(200);
  expect_top_eigenpairs(values, 3);
  values[3] = values[50] = values[51] = 2;
  values[9] = 0.5;
  expect_top_eigenpairs(values, 6);
  expect_top_eigenpairs(std::vector<double>(200, 1), 4);
}

TEST(Minimize, FollowsRosenbrocksValleyToItsEnd) {
  int calls = 0;
  const auto valley = [&](std::span<const double> x, std::span<double> gradient) {
    ++calls;
    const double across = x[1] - x[0] * x[0];
    gradient[0] = -400 * x[0] * across - 2 * (1 - x[0]);
    gradient[1] = 200 * across;
    return 100 * across * across + (1 - x[0]) * (1 - x[0]);
  };
  std::vector<double> x{-1.2, 1};
  minimize(valley, x, 1e-10, 1000);
  EXPECT_NEAR(x[0], 1, 1e-6);
  EXPECT_NEAR(x[1], 1, 1e-6);
  EXPECT_LT(calls, 100);  // Steepest descent takes thousands.
}

TEST(Minimize, StaysWhereThereIsNoSlope) {
  for (const double slope : {0.0, std::nan("")}) {
    std::vector<double> x{2, 3};
    const auto flat = [&](std::span<const double> /*x*/, std::span<double> gradient) {
      std::ranges::fill(gradient, slope);
      return 1.0;
    };
    minimize(flat, x, 1e-6, 10);
    EXPECT_EQ(x, (std::vector<double>{2, 3}));
  }
}

}  // namespace
}  // namespace treeatlas::solvers_test
