#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/density.hpp"
#include "stats/descriptive.hpp"
#include "stats/rhat.hpp"
#include "stats/run_chance.hpp"
#include "stats/trace_ess.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas::chain_diagnostics_test {
namespace {

using Chain = std::vector<double>;

Chain autoregression(std::size_t size, double memory, RandomStream& random) {
  constexpr std::size_t kSettling = 100;
  Chain chain{0};
  while (chain.size() < size + kSettling)
    chain.push_back(memory * chain.back() + random.uniform() - 0.5);
  return {chain.begin() + kSettling, chain.end()};
}

/// An event that is drawn afresh, with this `frequency`, unless it is remembered.
Chain coin_chain(std::size_t size, double memory, double frequency, RandomStream& random) {
  Chain chain;
  while (chain.size() < size) {
    const bool stays = !chain.empty() && random.uniform() < memory;
    chain.push_back(stays ? chain.back() : (random.uniform() < frequency ? 1 : 0));
  }
  return chain;
}

std::vector<std::uint64_t> bits_of(const Chain& chain) {
  std::vector<std::uint64_t> bits((chain.size() + 63) / 64);
  for (std::size_t i = 0; i < chain.size(); ++i)
    bits[i / 64] |= static_cast<std::uint64_t>(chain[i]) << i % 64;
  return bits;
}

double naive_ess(Chain x) {
  subtract_mean(x);
  const auto g = [&](std::size_t lag) {
    double sum = 0;
    for (std::size_t i = lag; i < x.size(); ++i) sum += x[i] * x[i - lag];
    return sum / static_cast<double>(x.size() - lag);
  };
  double v = g(0);
  for (std::size_t k = 2; k + 1 < x.size() && g(k - 1) + g(k) > 0; k += 2)
    v += 2 * (g(k - 1) + g(k));
  return static_cast<double>(x.size()) * g(0) / v;
}

Rhat rhat_of(const std::vector<Chain>& chains) {
  return rank_rhat(std::vector<std::span<const double>>(chains.begin(), chains.end()), 1);
}

TEST(TraceEss, MatchesTheReferenceValues) {
  EXPECT_NEAR(trace_ess(Chain{1, 2, 3, 4, 3, 2, 3, 4, 5, 6, 5, 4}), 4.416642, 1e-6);
  EXPECT_NEAR(trace_ess(Chain{2, 1, 2, 3, 5, 4, 6, 5, 7, 6, 8, 7}), 2.804977, 1e-6);
  EXPECT_TRUE(std::isnan(trace_ess(Chain(20, 0.1))));
  EXPECT_TRUE(std::isnan(trace_ess(bits_of(Chain(70, 1)), 70)));
}

TEST(TraceEss, MatchesTheDefinitionForNumbersAndBits) {
  RandomStream random(1, 0);
  for (const std::size_t size : {11U, 64U, 129U, 1500U}) {
    for (const double memory : {0.0, 0.7, 0.998}) {
      Chain x = autoregression(size, memory, random);
      // A trend keeps the autocovariances positive beyond the lags that are summed directly.
      for (std::size_t i = 0; i < size && memory > 0.9; ++i) x[i] += static_cast<double>(i);
      EXPECT_NEAR(trace_ess(x) / naive_ess(x), 1, 1e-9) << size << " " << memory;
      Chain coins = coin_chain(size, memory, 0.4, random);
      coins[0] = 1 - coins[1];
      EXPECT_NEAR(trace_ess(bits_of(coins), size) / naive_ess(coins), 1, 1e-9)
          << size << " " << memory;
    }
  }
}

TEST(TraceEss, TheLimitForManyEstimatesIsTheirTypicalLowest) {
  EXPECT_EQ(lowest_ess_by_chance(200, 1), 200);
  EXPECT_EQ(lowest_ess_by_chance(200, 1'000'000), 100);
  RandomStream random(2, 0);
  int below = 0;
  for (int trial = 0; trial < 40; ++trial) {
    double lowest = kInfinity;
    for (int i = 0; i < 20; ++i)
      lowest = std::min(lowest, trace_ess(autoregression(800, 0.6, random)));
    below += lowest < lowest_ess_by_chance(200, 20) ? 1 : 0;
  }
  EXPECT_THAT(below, testing::AllOf(testing::Gt(10), testing::Lt(36)));
}

TEST(TraceEss, MonotoneSumsSeldomMistakeIndependentValuesForAShortRun) {
  RandomStream random(6, 0);
  int low_in_tracer = 0;
  int low = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Chain x = autoregression(250, 0, random);
    ASSERT_GE(trace_ess(x, PairSums::kMonotone), trace_ess(x));
    low_in_tracer += trace_ess(x) < 130 ? 1 : 0;
    low += trace_ess(x, PairSums::kMonotone) < 130 ? 1 : 0;
  }
  EXPECT_LT(low, low_in_tracer);
  EXPECT_LE(low, 12);
}

TEST(RankRhat, MatchesArviz) {
  const Chain x{1, 2, 3, 4, 3, 2, 3, 4, 5, 6, 5, 4};
  const Chain y{2, 1, 2, 3, 5, 4, 6, 5, 7, 6, 8, 7};
  EXPECT_NEAR(rhat_of({x, y}).value, 1.724648, 1e-6);
  // These have an odd length, and differ in their spread.
  EXPECT_NEAR(rhat_of({{0.1, -0.2, 0.3, -0.1, 0, 0.2, -0.3, 0.15, -0.05},
                       {3, -2, 4, -5, 1, 6, -4, 2.5, -3.5}})
                  .value,
              1.732303, 1e-6);
}

TEST(RankRhat, IsNaForAConstantAndInfiniteForTwo) {
  EXPECT_TRUE(std::isnan(rhat_of({Chain(10, 1), Chain(10, 1)}).value));
  const Rhat apart = rhat_of({Chain(10, 1), Chain(12, 2)});
  EXPECT_EQ(apart.value, kInfinity);
  EXPECT_EQ(apart.p_value, 0);
}

TEST(RankRhat, ItsTestKeepsItsLevelAndFindsAShift) {
  RandomStream random(3, 0);
  int false_alarms = 0;
  int found = 0;
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Chain> chains{autoregression(300, 0.5, random), autoregression(200, 0.5, random)};
    false_alarms += rhat_of(chains).p_value < 0.05 ? 1 : 0;
    for (double& value : chains[0]) value += 0.3;
    found += rhat_of(chains).p_value < 0.05 ? 1 : 0;
  }
  EXPECT_LE(false_alarms, 8);
  EXPECT_GE(found, 90);
}

TEST(IncreasingOrder, TellsApartValuesThatSinglePrecisionCannot) {
  RandomStream random(4, 0);
  Chain values{-1e300, 1e300};
  while (values.size() < 300) values.push_back(-1e4 + std::floor(100 * random.uniform()) * 1e-9);
  Chain sorted = values;
  std::ranges::sort(sorted);
  EXPECT_EQ(pick(values, increasing_order(values)), sorted);
}

TEST(RunChance, WelchsTestMatchesScipy) {
  // 2 * t.sf(1 / sqrt(8 / 40 + 18 / 80), df), with Welch's df from 10 and 20.
  EXPECT_NEAR(p_value_of_gap({0, 8, 40}, {1, 18, 80}), 0.136409, 1e-6);
}

/// In how many of 60 pairs of runs some event differs beyond chance, and the mean deviation does.
/// Each of ten events is there in so many `copies`, and the first is commoner by `shift` in one
/// run.
std::pair<int, int> disagreements(double memory, std::size_t copies, double shift) {
  RandomStream random(5, 0);
  std::pair<int, int> counts;
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<BitTraces> runs(2, {600});
    for (std::size_t event = 0; event < 10; ++event) {
      for (std::size_t run = 0; run < 2; ++run) {
        const double frequency = 0.3 + (event == 0 && run == 0 ? shift : 0);
        runs[run].events.insert(runs[run].events.end(), copies,
                                bits_of(coin_chain(600, memory, frequency, random)));
      }
    }
    const RunFrequencies found = frequencies_of(runs, {.threads = 1});
    const FrequencyChance chance(found);
    bool differs = false;
    Chain deviations;
    for (std::size_t event = 0; event < 10 * copies; ++event) {
      differs = differs || chance.differs(event, 0, 1);
      deviations.push_back(std::abs(found.frequencies(event, 0) - found.frequencies(event, 1)) /
                           std::sqrt(2));
    }
    counts.first += differs ? 1 : 0;
    counts.second += mean_of(deviations) > chance.most_mean_deviation(runs) ? 1 : 0;
  }
  return counts;
}

TEST(RunChance, AllowsForStickyChainsAndEventsThatGoTogether) {
  using testing::Le;
  EXPECT_THAT(disagreements(0, 1, 0), testing::Pair(Le(2), Le(2)));
  EXPECT_THAT(disagreements(0.9, 1, 0), testing::Pair(Le(2), Le(2)));
  EXPECT_THAT(disagreements(0.5, 6, 0), testing::Pair(Le(2), Le(2)));
  EXPECT_GE(disagreements(0.5, 1, 0.3).first, 57);
}

TEST(SmoothedDensity, OfEvenValuesIsLevelUpToItsEnds) {
  Chain values(800);
  std::iota(values.begin(), values.end(), 0.5);
  EXPECT_THAT(smoothed_density(values, 0, 800, 50).heights,
              testing::Each(testing::DoubleNear(1.0 / 800, 1e-12)));
}

}  // namespace
}  // namespace treeatlas::chain_diagnostics_test
