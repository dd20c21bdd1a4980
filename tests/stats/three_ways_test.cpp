#include "stats/three_ways.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "treeatlas/base/random.hpp"

namespace treeatlas::test::three_ways_test {
namespace {

/// The likelihood of arrangement `i`, by the midpoint rule over its chance from 1/3 to 1.
double likelihood(const ThreeCounts& counts, std::size_t i) {
  constexpr int kSteps = 4000;
  const double others = counts[0] + counts[1] + counts[2] - counts[i];
  double sum = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double chance = (1 + 2 * (step + 0.5) / kSteps) / 3;
    sum += std::pow(chance, counts[i]) * std::pow((1 - chance) / 2, others);
  }
  return sum;
}

TEST(LocalPosterior, MatchesTheIntegral) {
  for (const ThreeCounts& counts : {ThreeCounts{5, 5.0 / 3, 1.0 / 3}, ThreeCounts{1, 0, 0},
                                    ThreeCounts{40, 44, 16}, ThreeCounts{2, 2, 2}}) {
    const double all = likelihood(counts, 0) + likelihood(counts, 1) + likelihood(counts, 2);
    EXPECT_NEAR(local_posterior(counts), likelihood(counts, 0) / all, 1e-6);
  }
}

TEST(LocalPosterior, SurvivesAMillionGenes) {
  EXPECT_NEAR(local_posterior({5e5, 5e5, 0}), 0.5, 1e-6);
  EXPECT_EQ(local_posterior({1e6, 0, 0}), 1);
  EXPECT_EQ(local_posterior({0, 1e6, 0}), 0);
  EXPECT_TRUE(std::isnan(local_posterior({0, 0, 0})));
}

TEST(ThreeWays, HaveTheValuesOfTheirFormulas) {
  EXPECT_NEAR(unequal_p_value(30, 10), 0.002221, 1e-6);
  EXPECT_DOUBLE_EQ(unequal_p_value(0, 5), 2.0 / 32);
  EXPECT_EQ(unequal_p_value(0, 0), 1);
  EXPECT_NEAR(polytomy_p_value({20, 5, 5}), std::exp(-7.5), 1e-15);
  EXPECT_TRUE(std::isnan(polytomy_p_value({15, 0, 0})));
  EXPECT_EQ(coalescent_length({3, 4, 3}), 0);
  EXPECT_NEAR(internode_certainty(1, 4), -0.278072, 1e-6);
  EXPECT_EQ(internode_certainty(3, 0), 1);
  EXPECT_TRUE(std::isnan(internode_certainty(0, 0)));
}

/// Each outcome is drawn afresh with this `chance`, and otherwise repeats the last.
std::vector<std::uint8_t> series(std::size_t size, double chance, std::uint64_t seed) {
  RandomStream random(seed, 0);
  std::vector<std::uint8_t> outcomes;
  for (std::size_t i = 0; i < size; ++i) {
    const bool is_fresh = i == 0 || random.uniform() < chance;
    outcomes.push_back(is_fresh ? static_cast<std::uint8_t>(random.below(4)) : outcomes.back());
  }
  return outcomes;
}

TEST(ThreeWays, TellLinkedSeriesFromIndependentOnes) {
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    alarms += neighbours_alike_p_value(series(200, 1, seed)) < 0.01 ? 1 : 0;
    EXPECT_LT(neighbours_alike_p_value(series(200, 0.2, seed)), 0.001);
  }
  EXPECT_LE(alarms, 2);
  // Its autocorrelation is 0.8 to the lag, which multiplies a mean's variance by 1.8 / 0.2.
  EXPECT_NEAR(dependent_run(series(20000, 0.2, 1), {0, 1, -1}), 9, 1.5);
}

}  // namespace
}  // namespace treeatlas::test::three_ways_test
