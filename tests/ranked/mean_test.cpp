// Means of ranked shapes against enumeration and published values, and the test of Kingman's model.

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "support/trees.hpp"

#include "ranked/mean.hpp"
#include "ranked/models.hpp"
#include "ranked/order.hpp"
#include "treeatlas/analysis/ranked.hpp"

namespace treeatlas::test::mean_test {
namespace {

using ranked::Code;
using Method = ranked::MeanOptions::Method;

std::vector<Code> codes_of(const ranked::Mean& mean) {
  std::vector<Code> codes;
  std::ranges::transform(mean.trees, std::back_inserter(codes), &ranked::Genealogy::code);
  return codes;
}

TEST(RankedMean, OfModelsHasThePublishedValues) {
  const auto expect = [](const ShapeModel& model, const std::vector<std::string>& texts,
                         double energy, double variance, double entropy) {
    std::vector<Code> codes;
    std::ranges::transform(texts, std::back_inserter(codes), ranked::parse_code);
    for (const RankedMean& found : {ranked_mean(model), ranked_mean(ranked_sample(model))}) {
      EXPECT_EQ(codes_of(found.mean), codes);
      EXPECT_TRUE(found.mean.optimal);
      EXPECT_NEAR(found.mean.energy, energy, 1e-6);
      EXPECT_NEAR(found.mean.variance, variance, 1e-6);
      EXPECT_NEAR(found.entropy, entropy, 1e-6);
    }
  };
  expect({5, 0}, {"1234", "1233", "1232"}, 0.611111, 1.333333, 1.560710);
  expect({9, 0}, {"12342567", "12324567"}, 2.229048, 9, 7.138867);
  expect({9, -0.5}, {"12342567"}, 2.271562, 9.289313, 6.759003);
  expect({9, 10}, {"12324563"}, 2.072157, 7.692074, 6.894079);
}

TEST(RankedMean, OfKingmanIsProvedUpToForty) {
  const std::map<std::size_t, double> known{
      {15, 8.167497}, {20, 15.677715}, {25, 27.650732}, {30, 42.047785}, {40, 82.364418}};
  for (std::size_t leaves = 2; leaves <= 40; ++leaves) {
    const ranked::Mean mean = ranked::kingman_mean_shape(leaves);
    EXPECT_TRUE(mean.optimal) << leaves;
    EXPECT_EQ(mean.lower_bound, mean.energy);
    if (!known.contains(leaves)) continue;
    EXPECT_NEAR(mean.energy, known.at(leaves), 1e-6);
    EXPECT_EQ(mean.trees.size(), 2);
  }
}

TEST(RankedMean, OfKingmanIsCloseAndSaysSoOnLargeTrees) {
  for (const auto& [leaves, most] : std::map<std::size_t, double>{{100, 700}, {200, 3360}}) {
    const RankedMean found = ranked_mean(ShapeModel{leaves});
    const std::vector<double> f = ranked::f_matrix(found.mean.trees[0]);
    EXPECT_NEAR(found.mean.energy, ranked::squared_distance(f, ranked::kingman_mean(leaves)), 1e-6);
    EXPECT_LE(found.mean.energy, most);
    EXPECT_LT(found.mean.lower_bound, found.mean.energy);
    EXPECT_THAT(found.caveats, ::testing::ElementsAre(::testing::HasSubstr("approximate")));
  }
}

TEST(RankedMean, FindsEveryTiedMeanThatEnumerationDoes) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const std::size_t leaves = 4 + seed % 6;
    const RankedSample sample = ranked_sample(simulate_ranked({leaves, 0, 1 + seed % 4, seed}));
    std::map<double, std::vector<Code>> by_sum;
    ranked::for_each_code(leaves, [&](const Code& code) {
      double sum = 0;
      const std::vector<double> f = ranked::f_matrix(ranked::isochronous(code));
      for (const auto& tree : sample.trees)
        sum += ranked::squared_distance(f, ranked::f_matrix(tree));
      by_sum[sum].push_back(code);
    });
    auto& [least, best] = *by_sum.begin();
    std::ranges::sort(best, ranked::is_lexicographically_before);
    best.resize(std::min(best.size(), ranked::kMostTiedMeans));
    const ranked::Mean mean = ranked_mean(sample).mean;
    EXPECT_EQ(codes_of(mean), best) << seed;
    EXPECT_NEAR(mean.variance, least / static_cast<double>(sample.trees.size()), 1e-9);
  }
}

TEST(RankedMean, AnnealingFindsASmallMeanAndClaimsNoProof) {
  using Cooling = ranked::Annealing::Cooling;
  for (const Cooling cooling : {Cooling::kExponential, Cooling::kLogarithmic}) {
    const ranked::Mean mean = ranked::kingman_mean_shape(
        9, {.method = Method::kAnneal, .annealing = {.cooling = cooling}});
    EXPECT_NEAR(mean.energy, 2.229048, 1e-6);
    EXPECT_FALSE(mean.optimal);
  }
}

TEST(RankedMean, TheChainsAreUniform) {
  using Chain = ranked::Annealing::Chain;
  const auto expect_uniform = [](const ranked::Genealogy& start, Chain chain) {
    constexpr std::size_t kSteps = 60'000;
    const ranked::Strings own = ranked::strings_of(start);
    double states = start.is_isochronous() ? 5 : 0;
    ranked::for_each_strings(start.leaf_count(), [&](const ranked::Strings& strings) {
      if (!start.is_isochronous() && strings.is_branching == own.is_branching) ++states;
    });
    std::map<std::vector<Index>, double> shares;
    for (const auto& tree : ranked::wander(start, {.chain = chain, .steps = kSteps}))
      shares[ranked::strings_of(tree).parents] += 1.0 / kSteps;
    EXPECT_EQ(shares.size(), states);
    for (const auto& [parents, share] : shares) EXPECT_NEAR(share, 1 / states, 0.2 / states);
  };
  expect_uniform(ranked::isochronous({1, 2, 3, 4}), Chain::kRedraw);
  expect_uniform(ranked::from_strings({{1, 2, 2, 3, 3, 4, 4}, {1, 1, 0, 1, 0, 0, 0}}),
                 Chain::kSwap);
}

TEST(RankedMean, OfPosteriorsBeatsTheMedoidAndTheAnnealer) {
  for (const char* name : {"sets/beast2_h3n2_tipdated.trees", "sets/beast2_hcv_coalescent.trees"}) {
    const auto path = public_data(name);
    if (!path) GTEST_SKIP() << "the public data are not here";
    const RankedSample sample = ranked_sample(
        read_trees(std::vector{*path}, {.burnin = {Burnin::Unit::kCustomary}, .thin = 10}));
    const ranked::Mean mean = ranked_mean(sample, {.with_times = true, .effort = 0.1}).mean;
    EXPECT_LT(mean.variance, mean.medoid_variance);
    EXPECT_LE(mean.variance,
              ranked_mean(sample, {.with_times = true, .method = Method::kAnneal, .effort = 0.1})
                  .mean.variance);
  }
}

RankedTest test_of(const ShapeModel& model, const RankedTestOptions& options = {}) {
  return ranked_test(ranked_sample(simulate_ranked(model)), options);
}

TEST(Level, OfTheKingmanTestIsHeld) {
  int rejected = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed)
    rejected += test_of({25, 0, 1000, seed}).p_value <= 0.05 ? 1 : 0;
  // The central 99% of the binomial.
  EXPECT_GE(rejected, 10);
  EXPECT_LE(rejected, 32);
}

TEST(RankedTest, FindsImbalanceByEveryMethod) {
  for (const RankedTestOptions& options :
       {RankedTestOptions{}, {.hotelling = true}, {.simulations = 99}}) {
    EXPECT_LE(test_of({7, -0.6, 400}, options).p_value, 0.01);
    EXPECT_GT(test_of({7, 0, 400}, options).p_value, 0.05);
  }
  EXPECT_EQ(test_of({7, 0, 10}).method, "simulated");
  EXPECT_THROW(test_of({25, 0, 100}, {.hotelling = true}), InputError);
}

TEST(RankedTest, ThinsATraceThatRepeatsItself) {
  const TreeSet draws = simulate_ranked({12, 0, 60});
  TreeSet trace(std::make_shared<Taxa>(draws.taxa()), {treeatlas::Run{.sampler = "BEAST"}});
  for (std::size_t i = 0; i < 600; ++i) trace.add(draws[i / 10]);
  const RankedTest result = ranked_test(ranked_sample(trace));
  EXPECT_LT(result.trees_used, 90);
  EXPECT_GT(result.p_value, 0.01);
}

}  // namespace
}  // namespace treeatlas::test::mean_test
