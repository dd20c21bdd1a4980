#include "stats/signed_rank.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "treeatlas/base/random.hpp"

namespace treeatlas::signed_rank_tests {
namespace {

/// By trying every way to give the differences signs.
double by_every_sign(std::vector<double> differences) {
  std::erase(differences, 0.0);
  const auto statistic = [&](unsigned flips) {
    double sum = 0;
    for (std::size_t i = 0; i < differences.size(); ++i) {
      double rank = 0.5;
      for (const double other : differences) {
        const double gap = std::abs(differences[i]) - std::abs(other);
        rank += gap == 0 ? 0.5 : static_cast<double>(gap > 0);
      }
      sum += (differences[i] > 0) == ((flips >> i & 1U) == 0) ? rank : -rank;
    }
    return std::abs(sum);
  };
  const unsigned ways = 1U << differences.size();
  double as_large = 0;
  for (unsigned flips = 0; flips < ways; ++flips)
    as_large += statistic(flips) >= statistic(0) ? 1 : 0;
  return as_large / ways;
}

TEST(SignedRanks, MatchEveryWayToGiveSignsWithTiesAndZeros) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    RandomStream random(seed, 0);
    std::vector<double> differences(1 + random.below(8), 1);
    for (std::size_t i = 1; i < differences.size(); ++i)
      differences[i] = static_cast<double>(random.below(8)) - 3;
    EXPECT_NEAR(signed_rank_test(differences).p_value, by_every_sign(differences), 1e-12);
  }
}

TEST(SignedRanks, NeedSixPairsToReachOneInTwenty) {
  EXPECT_EQ(signed_rank_test(std::vector{1.0, 2.0, 3.0, 4.0, 5.0}).p_value, 2.0 / 32);
  EXPECT_EQ(signed_rank_test(std::vector{1.0, 2.0, 3.0, 4.0, 5.0, 6.0}).p_value, 2.0 / 64);
  EXPECT_TRUE(std::isnan(signed_rank_test(std::vector{0.0, 0.0}).p_value));
}

TEST(SignedRanks, HardlyChangeWhereTheApproximationTakesOver) {
  RandomStream random(1, 0);
  std::vector<double> differences(kMostExactSignedRanks);
  for (double& difference : differences) difference = random.uniform() - 0.47;
  const double exact = signed_rank_test(differences).p_value;
  differences.push_back(1e-9);
  EXPECT_NEAR(signed_rank_test(differences).p_value, exact, 0.01);
}

}  // namespace
}  // namespace treeatlas::signed_rank_tests
