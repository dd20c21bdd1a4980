#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "naive/stats.hpp"
#include "stats/descriptive.hpp"
#include "stats/measure_tests.hpp"
#include "stats/serial_dependence.hpp"

namespace treeatlas::repeats_and_measures_test {
namespace {

double normal(RandomStream& random) { return boost::random::normal_distribution<>()(random); }

Matrix autoregression(std::size_t rows, std::size_t size, double memory, RandomStream random) {
  Matrix series(rows, size);
  for (std::size_t row = 0; row < rows; ++row) {
    double value = normal(random);
    for (double& cell : series.row(row))
      cell = value = memory * value + std::sqrt(1 - memory * memory) * normal(random);
  }
  return series;
}

Labels random_labels(std::size_t size, std::size_t count, RandomStream random) {
  Labels labels = all_indices(size);
  for (Index& label : labels)
    label = label < count ? label : static_cast<Index>(random.below(count));
  return labels;
}

TEST(SerialDependence, FindsTheTimeOfAnAutoregression) {
  const SerialDependence found = serial_dependence(autoregression(8, 2000, 0.8, {1, 0}));
  EXPECT_NEAR(found.time, 1.8 / 0.2, 1.5);
  EXPECT_LT(std::pow(0.8, found.lag), 0.025);
  EXPECT_LT(found.lag, 45U);
}

TEST(SerialDependence, SeldomMistakesIndependentPoints) {
  int mistaken = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed)
    mistaken += serial_dependence(autoregression(3, 40, 0, {seed, 0})).lag > 1 ? 1 : 0;
  EXPECT_LE(mistaken, 9);
}

TEST(SerialDependence, OfAStillChainIsThatOfItsFewMoves) {
  Matrix series(1, 1000);
  EXPECT_EQ(serial_dependence(series).lag, 1U);
  for (std::size_t i = 0; i < 6; ++i) series(0, i) = 1;
  EXPECT_THAT(serial_dependence(series).lag, testing::AllOf(testing::Gt(3U), testing::Lt(15U)));
}

TEST(SerialDependence, FindsDriftOnlyWhereCorrelationNeverEnds) {
  Matrix series = autoregression(60, 400, 0.5, {1, 0});
  EXPECT_LT(serial_dependence(series).drift, 0.01);
  const Matrix slow = autoregression(60, 400, 0.998, {2, 0});
  for (std::size_t i = 0; i < slow.values().size(); ++i) series.values()[i] += slow.values()[i];
  EXPECT_GT(serial_dependence(series).drift, 0.15);
}

TEST(Inflation, DividesTheObservedF) {
  Matrix places = autoregression(1, 60, 0, {1, 0});
  Labels groups(60);
  for (std::size_t i = 0; i < 30; ++i) places(0, i) += groups[i] = 1;
  const Matrix distances = naive::euclidean(places, 1);
  Grouping grouping(groups, all_indices(60));
  const TestResult plain = test_groups(distances, grouping, 999, 1).location;
  // The 95% point of F on 1 and 58 degrees of freedom.
  grouping.set_inflation(plain.statistic / 4.007);
  EXPECT_LT(plain.p_value, 0.02);
  EXPECT_NEAR(test_groups(distances, grouping, 999, 1).location.p_value, 0.05, 0.02);
}

TEST(SharedRows, GiveWhatARowForEachPointGives) {
  const Matrix distinct = naive::euclidean(autoregression(3, 12, 0, {1, 0}), 3);
  for (const std::size_t size : {20, 90}) {
    const Labels rows = random_labels(size, 12, {2, 0});
    const Labels groups = random_labels(size, 3, {3, 0});
    const Matrix whole = distinct.among(rows);
    const Grouping shared(groups, all_indices(size), rows);
    const Grouping own(groups, all_indices(size));
    const GroupTests fast = test_groups(distinct, shared, 99, 1);
    const GroupTests plain = test_groups(whole, own, 99, 1);
    for (const auto test : {&GroupTests::location, &GroupTests::spread, &GroupTests::energy}) {
      EXPECT_NEAR((fast.*test).statistic, (plain.*test).statistic, 1e-9);
      EXPECT_EQ((fast.*test).p_value, (plain.*test).p_value);
    }
    EXPECT_NEAR(estimate_r_squared(distinct, shared, cluster_sizes(groups)), plain.r_squared, 1e-9);
    EXPECT_EQ(bootstrap_medoids(distinct, shared, {20}).between,
              bootstrap_medoids(whole, own, {20}).between);

    const Labels folds = random_labels(size, 5, {4, 0});
    for (const Voting voting : {Voting{1}, Voting{9}, Voting{9, true}}) {
      const auto votes = cross_validate(distinct, shared, folds, all_indices(size), voting);
      for (std::size_t point = 0; point < size; ++point) {
        std::vector<double> row(whole.row(point).begin(), whole.row(point).end());
        for (std::size_t i = 0; i < size; ++i) row[i] = folds[i] == folds[point] ? kNA : row[i];
        EXPECT_EQ(votes[point].label, vote(row, groups, voting).label);
        EXPECT_NEAR(votes[point].share, vote(row, groups, voting).share, 1e-12);
      }
    }
  }
}

TEST(Trend, OnALineIsTheSquaredCorrelationWithTheRanks) {
  Matrix places = autoregression(1, 30, 0, {1, 0});
  std::vector<double> values;
  std::vector<double> ranks;
  for (std::size_t i = 0; i < 30; ++i) {
    values.push_back(std::exp(ranks.emplace_back(static_cast<double>(i))));
    places(0, i) += ranks.back() / 5;
  }
  const TestResult found =
      test_trend(naive::euclidean(places, 1), {all_indices(30), all_indices(30)}, values, 199, 1);
  EXPECT_NEAR(found.statistic, std::pow(correlation(ranks, places.row(0)), 2), 1e-9);
  EXPECT_EQ(found.p_value, 0.005);
}

TEST(Measures, OneIsWilcoxonsTest) {
  // The ranks of the first group sum to 6 of an expected 12, with variance 3 * 4 * 8 / 12.
  const Matrix values(1, 8, {1, 2, 3, kNA, 4, 5, 6, 7});
  const Grouping grouping({0, 0, 0, 0, 1, 1, 1, 1}, all_indices(8));
  EXPECT_NEAR(test_measures(values, std::vector{1.0}, grouping, 9, 1, {}).front().statistic,
              6 / std::sqrt(8), 1e-12);
}

TEST(Measures, HoldTheirLevelTogetherInDependentSeries) {
  Labels groups(400, 1);
  std::fill_n(groups.begin(), 200, 0);
  const Grouping grouping(groups, all_indices(400));
  for (const double memory : {0.0, 0.8}) {
    int rejected = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
      const std::vector<double> times(6, (1 + memory) / (1 - memory));
      const auto tests = test_measures(autoregression(6, 400, memory, {seed, 0}), times, grouping,
                                       39, seed, {.threads = 1});
      rejected += std::ranges::min(tests, {}, &TestResult::p_value).p_value <= 0.05 ? 1 : 0;
    }
    EXPECT_LE(rejected, 11) << memory;
  }
}

}  // namespace
}  // namespace treeatlas::repeats_and_measures_test
