// Encodings, distances and models of ranked trees, against their definitions and published values.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "support/trees.hpp"

#include "numeric/linear.hpp"
#include "numeric/simd.hpp"
#include "ranked/f_matrix.hpp"
#include "ranked/models.hpp"
#include "ranked/order.hpp"
#include "treeatlas/analysis/ranked.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::test::ranked_test {
namespace {

using ranked::Code;
using ranked::parse_code;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

constexpr const char* kABC =
    "((((a:1,b:1):1,c:2):1,d:3):1,e:4); (((a:0.5,b:0.5):2.5,c:3):2,(d:2,e:2):3);"
    "(((a:1,b:1):1.5,(c:2,d:2):0.5):3.5,e:6);";
constexpr const char* kHIJ =
    "(((a:1,b:0.5):1,c:2):2,d:1); ((a:3,b:1.5):2,(c:1,d:1):4); (((a:2,b:1):2,c:1.5):2,d:2.75);";

/// From the definition: the branches of the tree that span each run of its `events`.
std::vector<double> naive_matrix(const Tree& tree, std::span<const double> events,
                                 bool with_times) {
  std::vector<double> depths(tree.nodes().size());
  for (Index i = tree.root(); i-- > 0;)
    depths[i] = depths[tree.nodes()[i].parent] + tree.nodes()[i].length;
  const double height = std::ranges::max(depths);
  std::vector<double> matrix;
  for (std::size_t i = 0; i + 1 < events.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double count = 0;
      for (Index node = 0; node < tree.root(); ++node) {
        if (height - depths[tree.nodes()[node].parent] > events[j] - 1e-9 &&
            height - depths[node] < events[i + 1] + 1e-9)
          ++count;
      }
      matrix.push_back(count * (with_times ? events[j] - events[i + 1] : 1));
    }
  }
  return matrix;
}

void expect_as_defined(const TreeSet& trees, bool with_times, bool l1, bool pairwise) {
  const std::vector<ranked::Genealogy> all = ranked::from_trees(trees);
  std::vector<double> expected;
  for (std::size_t a = 0; a < all.size(); ++a) {
    for (std::size_t b = a + 1; b < all.size(); ++b) {
      ranked::Alignment alignment;
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (!pairwise || i == a || i == b) ranked::make_room(alignment, all[i]);
      }
      const auto x = naive_matrix(trees[a], ranked::Events(all[a], alignment).times, with_times);
      const auto y = naive_matrix(trees[b], ranked::Events(all[b], alignment).times, with_times);
      double sum = 0;
      for (std::size_t i = 0; i < x.size(); ++i) sum += std::pow(std::abs(x[i] - y[i]), l1 ? 1 : 2);
      expected.push_back(l1 ? sum : std::sqrt(sum));
    }
  }
  for_each_simd_target([&](std::string_view) {
    EXPECT_THAT(
        distances(trees, with_times ? "genealogy" : "ranked", {.l1 = l1, .pairwise = pairwise}),
        Pointwise(DoubleNear(1e-7), expected));
  });
}

TEST(RankedDistance, MatchesTheDefinition) {
  const std::vector<ranked::Epoch> constant{{}};
  for (const TreeSet& trees : {random_trees(5, 2, 1), random_trees(6, 7, 2), random_trees(4, 30, 3),
                               simulate_ranked({70, 0, 4}, constant)}) {
    for (unsigned flags = 0; flags < 8; ++flags)
      expect_as_defined(trees, (flags & 1U) != 0, (flags & 2U) != 0, (flags & 4U) != 0);
  }
}

TEST(RankedDistance, HasThePublishedValues) {
  const auto expect = [](const std::string& text, const char* metric, const MetricOptions& options,
                         const std::vector<double>& values) {
    EXPECT_THAT(distances(parse_trees(text), metric, options), Pointwise(DoubleNear(1e-8), values));
  };
  expect(kABC, "ranked", {.l1 = true}, {3, 1, 2});
  expect(kABC, "ranked", {}, {1.732050808, 1, 1.414213562});
  expect(kABC, "genealogy", {.l1 = true}, {18.5, 17, 23.5});
  expect(kABC, "genealogy", {}, {7.088723439, 7.245688373, 9.367496998});
  expect(kHIJ, "ranked", {.l1 = true, .pairwise = true}, {9, 17, 18});
  expect(kHIJ, "ranked", {.pairwise = true}, {3, 4.123105626, 4.690415760});
  expect(kHIJ, "genealogy", {.l1 = true, .pairwise = true}, {25, 20.833333333, 27.5});
  expect(kHIJ, "genealogy", {.pairwise = true}, {8.246211251, 5.894913061, 8.062257748});
  expect(kHIJ, "ranked", {.l1 = true}, {13, 17, 20});
  expect(kHIJ, "ranked", {}, {3.60555128, 4.123105626, 4.89897949});
  expect(kHIJ, "genealogy", {.l1 = true}, {35.33333333, 20.833333333, 33});
  expect(kHIJ, "genealogy", {}, {9.14467058, 5.894913061, 8.95823643});

  const auto trees = ranked::from_trees(parse_trees(kHIJ));
  EXPECT_THAT(ranked::f_matrix(trees[0]), ElementsAre(2, 1, 1, 0, 0, 2, 0, 0, 1, 3, 0, 0, 1, 2, 2));
  ranked::Alignment alignment;
  for (const auto& tree : trees) ranked::make_room(alignment, tree);
  EXPECT_THAT(
      ranked::Events(trees[0], alignment).times,
      Pointwise(DoubleNear(1e-12), std::vector{4.0, 3.0, 2.0, 5.0 / 3, 4.0 / 3, 1.0, 0.5, 0.0}));
}

TEST(RankedDistance, IgnoresLabelsAndChildOrder) {
  EXPECT_THAT(distances(parse_trees("((a:1,b:1):1,c:2); (z:2,(y:1,x:1):1);"), "genealogy"),
              ElementsAre(0));
  RandomStream random(1, 0);
  const TreeSet tied = fixture({"tied_node_heights.nwk"});
  for (const Tree& tree : tied.trees()) {
    TreeSet copies = tied.empty_copy();
    for (int i = 0; i < 8; ++i) copies.add(with_children_shuffled(tree, random));
    EXPECT_THAT(distances(copies, "ranked"), ::testing::Each(0));
  }
}

TEST(RankedDistance, RefusesWhatCannotBeRanked) {
  const auto error = [](const std::string& text) {
    return error_of([&] { distances(parse_trees(text), "ranked"); });
  };
  EXPECT_THAT(error("((a:1,b:1,c:1):1,d:2);"), HasSubstr("polytomy"));
  EXPECT_THAT(error("(a:1,b:1,c:1);"), HasSubstr("unrooted"));
  EXPECT_THAT(error("((a,b),c);"), HasSubstr("no length"));
  const std::string unequal = "((a:1,b:1):1,c:2); (((a:1,b:1):1,c:2):1,d:3);";
  EXPECT_THAT(error(unequal), HasSubstr("--subsample-leaves 3"));
  EXPECT_THAT(distances(parse_trees(unequal), "ranked", {.reading = {.subsample_leaves = 3}}),
              ElementsAre(0));
}

TEST(RankedCodes, RoundedTipDatesAreOneSampling) {
  for (const auto& tree : ranked::from_trees(fixture({"tip_date_rounding.nwk"})))
    EXPECT_EQ(tree.samplings.size(), 3);
}

TEST(RankedCodes, AreCountedAndConvertBothWays) {
  const std::vector<std::size_t> shapes{1, 1, 2, 5, 16, 61, 272, 1385, 7936, 50521};
  for (std::size_t n = 2; n <= 11; ++n) {
    std::size_t count = 0;
    ranked::for_each_code(n, [&](const Code& code) {
      ++count;
      if (n > 8) return;
      const std::vector trees{ranked::isochronous(code)};
      EXPECT_EQ(ranked::code_of(ranked::f_matrix(trees[0])), code);
      EXPECT_EQ(ranked::from_trees(ranked::to_tree_set(trees))[0].code, code);
    });
    EXPECT_EQ(count, shapes[n - 2]);
    EXPECT_EQ(ranked::count_codes(n), std::to_string(count));
  }
  const std::vector<std::size_t> strings{1, 4, 34, 496};
  for (std::size_t n = 2; n <= 5; ++n) {
    std::size_t count = 0;
    ranked::for_each_strings(n, [&](const ranked::Strings& own) {
      ++count;
      const TreeSet tree = ranked::to_tree_set(std::vector{ranked::from_strings(own)});
      const ranked::Strings back = ranked::strings_of(ranked::from_trees(tree)[0]);
      EXPECT_EQ(back.parents, own.parents);
      EXPECT_EQ(back.is_branching, own.is_branching);
    });
    EXPECT_EQ(count, strings[n - 2]);
    EXPECT_EQ(ranked::count_strings(n), std::to_string(count));
  }
  EXPECT_THROW(parse_code("1222"), InputError);
  EXPECT_EQ(ranked::code_of(std::vector<double>{2, 1, 3, 1, 2, 4, 0, 0, 3, 5}), std::nullopt);
}

TEST(RankedModels, HaveThePublishedValuesOnFiveLeaves) {
  const std::map<std::string, std::vector<double>> rows{
      {"1234", {1, 1, 2, 1.0 / 3, 15.0 / 32, 6.0 / 25, 11.0 / 7}},
      {"1233", {1, 1, 1, 1.0 / 6, 5.0 / 32, 4.0 / 25, 23.0 / 7}},
      {"1232", {1, 0, 1, 1.0 / 6, 1.0 / 8, 1.0 / 5, 5}},
      {"1224", {0, 0, 2, 1.0 / 6, 1.0 / 8, 1.0 / 5, 23.0 / 7}},
      {"1223", {0, 0, 1, 1.0 / 6, 1.0 / 8, 1.0 / 5, 23.0 / 7}}};
  for (const auto& [text, values] : rows) {
    const Code code = parse_code(text);
    const std::vector<double> f = ranked::f_matrix(ranked::isochronous(code));
    const auto chance = [&](double beta) { return ranked::blum_francois_probability(code, beta); };
    const std::vector found{f[3],
                            f[6],
                            f[7],
                            chance(0),
                            chance(-0.5),
                            chance(1),
                            ranked::kingman_statistic({&code, 1})};
    EXPECT_THAT(found, Pointwise(DoubleNear(1e-12), values)) << text;
  }
}

TEST(RankedModels, KingmanMomentsMatchEnumeration) {
  const RankedSample all = ranked_sample(ShapeModel{9});
  const std::vector<double> mean = ranked::kingman_mean(9);
  std::vector<double> drift(mean.size());
  Matrix covariance(mean.size(), mean.size());
  for (std::size_t k = 0; k < all.trees.size(); ++k) {
    const std::vector<double> f = ranked::f_matrix(all.trees[k]);
    for (std::size_t a = 0; a < f.size(); ++a) {
      drift[a] += all.weights[k] * (f[a] - mean[a]);
      for (std::size_t b = 0; b < f.size(); ++b)
        covariance(a, b) += all.weights[k] * (f[a] - mean[a]) * (f[b] - mean[b]);
    }
  }
  EXPECT_THAT(drift, ::testing::Each(DoubleNear(0, 1e-12)));
  std::vector<std::pair<double, double>> places;
  for (int i = 1; i < 9; ++i) {
    for (int j = 1; j <= i; ++j) places.emplace_back(i, j);
  }
  std::vector<double> exact;
  for (const auto& [i, j] : places) {
    for (const auto& [k, l] : places) exact.push_back(ranked::kingman_covariance(i, j, k, l));
  }
  EXPECT_THAT(covariance.values(), Pointwise(DoubleNear(1e-12), exact));
}

TEST(RankedModels, KingmansSamplerHasTheModelsProbabilities) {
  RandomStream random(1, 0);
  std::map<ranked::Code, double> shares;
  for (int i = 0; i < 20000; ++i) shares[ranked::sample_kingman(6, random)] += 1.0 / 20000;
  EXPECT_EQ(shares.size(), 16U);
  for (const auto& [code, share] : shares)
    EXPECT_NEAR(share, ranked::blum_francois_probability(code, 0), 0.01);
}

std::vector<Code> kingman_shapes(std::size_t count, std::size_t leaves, RandomStream& random) {
  std::vector<Code> codes(count);
  for (Code& code : codes) code = ranked::sample_kingman(leaves, random);
  return codes;
}

TEST(RankedModels, TheStatisticIsTheMahalanobisDistanceOfTheMeanMatrix) {
  RandomStream random(2, 0);
  for (const std::size_t leaves : {4, 5, 12}) {
    const std::vector<Code> codes = kingman_shapes(8, leaves, random);
    std::vector<std::pair<std::size_t, std::size_t>> free;
    for (std::size_t i = 3; i < leaves; ++i) {
      for (std::size_t j = 1; j + 2 <= i; ++j) free.emplace_back(i, j);
    }
    std::vector<double> gap;
    Matrix covariance(free.size(), free.size());
    for (const auto& [i, j] : free) {
      for (std::size_t other = 0; other < free.size(); ++other) {
        covariance(gap.size(), other) = ranked::kingman_covariance(
            static_cast<double>(i), static_cast<double>(j), static_cast<double>(free[other].first),
            static_cast<double>(free[other].second));
      }
      const std::size_t at = ranked::entry(i - 1, j - 1);
      gap.push_back(-ranked::kingman_mean(leaves)[at]);
      for (const Code& code : codes)
        gap.back() += ranked::f_matrix(ranked::isochronous(code))[at] / 8;
    }
    const std::vector<double> solved = solve_positive_definite(covariance, gap).value();
    EXPECT_NEAR(ranked::kingman_statistic(codes),
                8 * std::inner_product(gap.begin(), gap.end(), solved.begin(), 0.0), 1e-8);
  }
}

TEST(RankedModels, TheLeadingTermVariesWithTheStatistic) {
  // The statistic's standard deviation is over 200 here, and the two differ by nearly a constant.
  RandomStream random(3, 0);
  for (const std::size_t count : {1, 30}) {
    std::vector<double> excess;
    for (int round = 0; round < 20; ++round) {
      const std::vector<Code> codes = kingman_shapes(count, 200, random);
      excess.push_back(ranked::kingman_leading_term(codes) - ranked::kingman_statistic(codes));
    }
    EXPECT_GT(std::ranges::min(excess), 0);
    EXPECT_LT(std::ranges::max(excess) - std::ranges::min(excess), 15);
  }
}

TEST(RankedModels, TheSamplerFollowsTheProbabilities) {
  RandomStream random(1, 0);
  for (const double beta : {-1.0, -0.5, 0.0, 3.0}) {
    std::map<Code, double> shares;
    for (int i = 0; i < 20000; ++i) shares[ranked::sample_blum_francois(6, beta, random)] += 5e-5;
    ranked::for_each_code(6, [&](const Code& code) {
      EXPECT_NEAR(shares[code], ranked::blum_francois_probability(code, beta), 0.01);
    });
  }
}

TEST(RankedModels, CoalescentTimesFollowThePopulation) {
  const auto times = [](const std::vector<ranked::Epoch>& epochs) {
    RandomStream random(3, 0);
    return ranked::sample_coalescent_times(12, epochs, random);
  };
  // The same draws are the unit population's times, on another clock.
  const std::vector<double> unit = times({{}});
  for (std::size_t i = 0; i < unit.size(); ++i) {
    EXPECT_NEAR(times({{0, 5}})[i], 5 * unit[i], 1e-12);
    EXPECT_NEAR(times({{0, 5, 2}})[i], std::log1p(10 * unit[i]) / 2, 1e-12);
    EXPECT_NEAR(times({{0, 1}, {0.2, 3}})[i], unit[i] < 0.2 ? unit[i] : 0.2 + 3 * (unit[i] - 0.2),
                1e-12);
  }
  RandomStream random(1, 0);
  double height = 0;
  for (int i = 0; i < 10000; ++i)
    height += ranked::sample_coalescent_times(10, std::vector<ranked::Epoch>(1), random)[0] / 10000;
  EXPECT_NEAR(height, 1.8, 0.04);
}

TEST(RankedOrder, BallsHaveThePublishedValues) {
  const RankedSample all = ranked_sample(ShapeModel{9});
  const auto expect = [&](const char* centre, double radius, double mass, std::size_t size,
                          std::pair<std::size_t, std::size_t> counts,
                          const std::vector<std::string>& ends) {
    const RankedBall ball = ranked_ball(all, 0.95, parse_code(centre));
    EXPECT_EQ(ball.squared_radius, radius);
    EXPECT_NEAR(ball.mass, mass, 1e-6);
    EXPECT_EQ(ball.size, size);
    EXPECT_EQ(std::pair(ball.negative.count, ball.positive.count), counts);
    for (std::size_t i = 0; i < ends.size(); ++i)
      EXPECT_EQ(ball.landmarks()[i + 1].second, parse_code(ends[i]));
  };
  expect("12324567", 16, 0.956746, 1302, {8, 33}, {"12345658", "12245678", "12344553", "12233447"});
  expect("12342567", 15, 0.950397, 1279, {9, 27}, {"12345667", "12245677", "12345435", "12233464"});
}

TEST(RankedOrder, RunsFromTheLadderAndNeedNotEndAtTheBalancedTree) {
  const Table order = ranked_order(ranked_sample(ShapeModel{9}), parse_code("12324567"));
  const auto& codes = std::get<Table::Texts>(order.columns().back().cells);
  const auto& signed_distances = std::get<Table::Numbers>(order.columns()[1].cells);
  EXPECT_EQ(codes.front(), "1,2,3,4,5,6,7,8");
  EXPECT_EQ(codes.back(), "1,2,3,4,4,3,2,5");
  EXPECT_DOUBLE_EQ(signed_distances.back(), std::sqrt(22));
  EXPECT_TRUE(std::ranges::is_sorted(signed_distances));
}

TEST(RankedMean, OfThreeGenealogiesHasThePublishedValues) {
  const RankedSample sample = ranked_sample(parse_trees(kABC));
  const ranked::Mean timed =
      ranked_mean(sample, {.with_times = true, .times = ranked::MeanOptions::Times::kMeanTimes})
          .mean;
  EXPECT_EQ(timed.trees[0].code, parse_code("1233"));
  EXPECT_NEAR(timed.variance, 27.194444, 1e-6);
  const ranked::Mean fitted = ranked_mean(sample, {.with_times = true}).mean;
  EXPECT_EQ(fitted.trees[0].code, parse_code("1233"));
  EXPECT_NEAR(fitted.variance, 25.688218, 1e-6);
  EXPECT_THAT(fitted.trees[0].times,
              Pointwise(DoubleNear(1e-6), std::vector{4.506017, 2.766162, 1.971392, 0.839412}));
  EXPECT_EQ(fitted.medoid, 0);
  EXPECT_NEAR(fitted.medoid_variance, 34.25, 1e-9);
}

TEST(RankedMean, OfTipDatedTreesIsATreeThatSurvivesAWriteAndARead) {
  const TreeSet trees = random_trees(20, 12, 5);
  const ranked::Mean mean = ranked_mean(ranked_sample(trees), {.with_times = true}).mean;
  EXPECT_LT(mean.variance, mean.medoid_variance);
  const TreeSet written = ranked::to_tree_set(mean.trees);
  const ranked::Genealogy back =
      ranked::from_trees(parse_trees(to_newick(written[0], written.taxa())))[0];
  EXPECT_EQ(ranked::f_matrix(back), ranked::f_matrix(mean.trees[0]));
  EXPECT_THAT(back.times, Pointwise(DoubleNear(1e-12), mean.trees[0].times));
}

}  // namespace
}  // namespace treeatlas::test::ranked_test
