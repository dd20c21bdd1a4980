#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <set>

#include "naive/stats.hpp"
#include "numeric/simd.hpp"
#include "stats/autocorrelation.hpp"
#include "stats/centres.hpp"
#include "stats/embeddings.hpp"
#include "stats/proportions.hpp"
#include "treeatlas/stats/groups.hpp"

namespace treeatlas::groups_test {
namespace {

using ::testing::ElementsAre;

Matrix on_a_line(const std::vector<double>& places) {
  Matrix axes(1, places.size());
  std::ranges::copy(places, axes.values().begin());
  return naive::euclidean(axes, 1);
}

double normal(RandomStream& random) { return boost::random::normal_distribution<>()(random); }

TEST(GroupTests, OnALineAreTheClassicalOnes) {
  // Means 2 and 7, sums of squares 37.5 between and 10 within; mean gaps 5, 8/9 and 16/9.
  const Matrix distances = on_a_line({1, 2, 3, 5, 7, 9});
  const Grouping grouping({0, 0, 0, 1, 1, 1}, all_indices(6));
  EXPECT_EQ(grouping.arrangements(), 20);
  for_each_simd_target([&](std::string_view) {
    const GroupTests tests = test_groups(distances, grouping, 9999, 1);
    EXPECT_NEAR(tests.location.statistic, 15, 1e-9);
    EXPECT_NEAR(tests.r_squared, 37.5 / 47.5, 1e-12);
    EXPECT_NEAR(tests.location.p_value, 2.0 / 20, 0.01);
    EXPECT_NEAR(tests.energy.statistic, 1.5 * (2 * 5 - 8.0 / 9 - 16.0 / 9), 1e-9);
    // Levene's F on the deviations 1, 0, 1 and 2, 0, 2.
    EXPECT_NEAR(tests.spread.statistic, 0.8, 1e-6);
  });
}

TEST(GroupTests, EachSeesItsOwnKindOfDifference) {
  RandomStream random(1, 0);
  Labels groups(40, 0);
  groups.resize(80, 1);
  const Grouping grouping(groups, all_indices(80));
  std::vector<double> shifted;
  std::vector<double> widened;
  for (const Index group : groups) {
    shifted.push_back(normal(random) + 1.5 * group);
    widened.push_back(normal(random) * (1 + 3 * group));
  }
  const GroupTests shift = test_groups(on_a_line(shifted), grouping, 999, 1);
  const GroupTests width = test_groups(on_a_line(widened), grouping, 999, 1);
  EXPECT_EQ(shift.location.p_value, 0.001);
  EXPECT_GT(shift.spread.p_value, 0.05);
  EXPECT_EQ(width.spread.p_value, 0.001);
  EXPECT_GT(width.location.p_value, 0.05);
  EXPECT_LT(width.energy.p_value, 0.01);
  const DistanceDistributions shapes = compare_distributions(on_a_line(widened), grouping, 99, 1);
  EXPECT_THAT((std::array{shapes.kolmogorov_smirnov.p_value, shapes.chi_square.p_value,
                          shapes.matrix_chi_square.p_value}),
              ::testing::Each(0.01));
}

TEST(DistanceDistributions, TheGapIsKolmogorovAndSmirnovs) {
  // The distances within are 1, 1, 2 and 2, 2, 4.
  const DistanceDistributions found = compare_distributions(
      on_a_line({1, 2, 3, 5, 7, 9}), {{0, 0, 0, 1, 1, 1}, all_indices(6)}, 9, 1);
  EXPECT_NEAR(found.kolmogorov_smirnov.statistic, 2.0 / 3, 1e-12);
  EXPECT_NEAR(found.chi_square.statistic, 2 + 1.0 / 3 + 1, 1e-12);
}

TEST(Grouping, NeverBreaksUpAUnit) {
  // Units 7 and 8 lie in one group each, and units 5 and 6 span both.
  const Grouping grouping({0, 0, 1, 0, 1, 1, 0, 1}, Labels{7, 7, 8, 5, 5, 5, 6, 6});
  std::set<Labels> seen;
  for (std::uint64_t i = 0; i < 200; ++i) {
    const Labels p = *seen.insert(grouping.permuted({1, i})).first;
    EXPECT_TRUE(p[0] == p[1] && p[0] != p[2] && p[3] != p[4] && p[4] == p[5] && p[6] != p[7]);
    const std::vector<double> w = grouping.resampled({1, i}, 0);
    EXPECT_TRUE(w[0] == 1 && w[1] == 1 && w[2] == 1 && w[3] == w[4] && w[3] + w[6] == 2);
    const std::vector<double> one = grouping.resampled({1, i}, 1);
    EXPECT_EQ(one[3] + one[6], 1);
  }
  EXPECT_EQ(seen.size(), 8U);
  EXPECT_EQ(grouping.arrangements(), 8);
}

TEST(Autocorrelation, IsThatOfAnAutoregression) {
  RandomStream random(2, 0);
  std::vector<double> chain{0};
  while (chain.size() < 2000) chain.push_back(0.8 * chain.back() + normal(random));
  const std::vector<double> found = autocorrelations(on_a_line(chain), all_indices(2000));
  EXPECT_NEAR(found.at(1), 0.8, 0.04);
  EXPECT_NEAR(found.at(3), 0.512, 0.08);
  EXPECT_GT(independence_lag(on_a_line(chain), all_indices(2000)), 12U);
}

TEST(Vote, GoesToTheMajorityThenToTheNearest) {
  const Labels labels{0, 1, 1, 0, 0};
  const std::vector<double> distances{1, 4, 5, 9, kNA};
  EXPECT_EQ(vote(distances, labels, {3}).label, 1U);
  EXPECT_EQ(vote(distances, labels, {3, true}).label, 0U);
  EXPECT_EQ(vote(distances, labels, {99}).label, 0U);
  EXPECT_EQ(vote(distances, labels, {99}).share, 0.5);
  EXPECT_EQ(vote(std::vector{0.0, 0.1, 0.1, 9.0, 9.0}, labels, {3, true}).share, 1);
  EXPECT_NEAR(vote(std::vector{2.0, 2.0, 2.0, 9.0, 9.0}, labels, {1}).share, 2.0 / 3, 1e-12);
  EXPECT_EQ(vote(std::vector(5, kNA), labels, {}).label, kNone);
}

TEST(Bootstrap, MedoidsFoundTogetherAreThoseFoundOneByOne) {
  RandomStream random(2, 0);
  std::vector<double> places;
  Labels groups;
  for (Index i = 0; i < 43; ++i) {
    places.push_back(std::round(5 * normal(random)));
    groups.push_back(i < 10 ? 0 : 1 + i % 2);
  }
  const Matrix distances = on_a_line(places);
  const Grouping grouping(groups, all_indices(43));
  const std::vector<std::unique_ptr<Centre>> centres(3);
  const BootstrapOptions options{.replicates = 70};
  const CentreBootstrap slow =
      bootstrap_centres(medoid_finder(distances), centres, grouping, options);
  EXPECT_GT(std::ranges::max(slow.within.values()), 0);
  for_each_simd_target([&](std::string_view) {
    const CentreBootstrap fast = bootstrap_medoids(distances, grouping, options);
    EXPECT_EQ(fast.between, slow.between);
    EXPECT_EQ(fast.within, slow.within);
  });
}

TEST(KMeans, WithMedoidsFindsPlainGroups) {
  const Matrix distances = on_a_line({0, 1, 2, 50, 51, 52, 100});
  const KMeans found =
      k_means(distances, std::vector<std::size_t>(7, 1), medoid_finder(distances), 3, 1);
  EXPECT_THAT(in_order_of_appearance(found.labels), ElementsAre(0, 0, 0, 1, 1, 1, 2));
  EXPECT_EQ(found.cost, 4);
}

TEST(KMeans, CountsAPointAsItsRepeats) {
  const Matrix distinct = on_a_line({0, 1, 3, 50, 52});
  const Matrix all = on_a_line({0, 1, 3, 3, 3, 3, 3, 3, 50, 52, 52});
  const std::vector<std::size_t> counts{1, 1, 6, 1, 2};
  EXPECT_EQ(k_means(distinct, counts, medoid_finder(distinct), 2, 1).cost, 9 + 4 + 4);
  EXPECT_EQ(k_means(all, std::vector<std::size_t>(11, 1), medoid_finder(all), 2, 1).cost, 17);
}

TEST(GroupTests, ASampleEstimatesTheShareOfVarianceInAllThePoints) {
  RandomStream random(4, 0);
  std::vector<double> places;
  Labels groups;
  for (Index i = 0; i < 630; ++i) {
    groups.push_back(i < 600 ? i % 10 : 10);
    places.push_back(random.uniform() + (i < 600 ? 0 : 1));
  }
  Matrix distances(places.size(), places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    for (std::size_t j = 0; j < places.size(); ++j)
      distances(i, j) = std::abs(places[i] - places[j]);
  }
  const double exact = test_groups(distances, {groups, all_indices(630)}, 1, 1).r_squared;
  EXPECT_NEAR(estimate_r_squared(distances, {groups, all_indices(630)}, cluster_sizes(groups)),
              exact, 1e-12);
  // The small group, which alone differs, is a quarter of this sample.
  std::vector<Index> sample = all_indices(630);
  std::erase_if(sample, [](Index i) { return i >= 90 && i < 600; });
  EXPECT_NEAR(
      estimate_r_squared(distances, {pick(groups, sample), sample, sample}, cluster_sizes(groups)),
      exact, 0.1);
}

TEST(Embeddings, BourgainsNeverExpandsAndAnEndOfALineIsExact) {
  RandomStream random(3, 0);
  Matrix cloud(6, 100);
  for (double& value : cloud.values()) value = normal(random);
  const Matrix distances = naive::euclidean(cloud, 6);
  const Matrix axes = bourgain_axes(distances, 1);
  const Stretch stretch = stretch_of(distances, axes);
  EXPECT_EQ(axes.rows(), 49U);
  EXPECT_LE(stretch.most, 1);
  EXPECT_LT(stretch.distortion(), 7);

  const Matrix line = on_a_line({3, 0, 4, 9});
  EXPECT_THAT(spread_landmarks(line, 3), ElementsAre(3, 1, 2));
  EXPECT_EQ(stretch_of(line, landmark_axes(line, spread_landmarks(line, 1))).distortion(), 1);
}

TEST(Proportions, FishersTestGivesTheTeaTastersChanceAndSciPysValues) {
  EXPECT_NEAR(fisher_p_value(4, 4, 0, 4), 1.0 / 70, 1e-14);
  EXPECT_NEAR(fisher_p_value(3, 4, 1, 4), 17.0 / 70, 1e-14);
  EXPECT_NEAR(fisher_p_value(5100, 10000, 4900, 10000), 0.0024436763396000366, 1e-10);
}

TEST(Proportions, ALaterDiscoveryCarriesTheEarlierOnes) {
  EXPECT_EQ(largest_discovery({0.9, 0.03, 0.02, 0.035}, 0.05), 0.035);
  EXPECT_EQ(largest_discovery({0.9, 0.03, 0.02, 0.04}, 0.05), 0);
}

}  // namespace
}  // namespace treeatlas::groups_test
