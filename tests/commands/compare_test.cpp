#include "treeatlas/analysis/compare.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <map>

#include "support/trees.hpp"
#include "treeatlas/analysis/cluster.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::test::compare_test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

/// Four standard normal numbers, from which a tree of four leaves is made.
struct Draw {
  std::array<double, 4> values{};

  /// Keeps `memory` of the old values and stays standard normal.
  Draw next(double memory, RandomStream& random) const {
    Draw moved = *this;
    for (double& value : moved.values) {
      value = memory * value +
              std::sqrt(1 - memory * memory) * boost::random::normal_distribution<>()(random);
    }
    return moved;
  }

  std::string newick() const {
    const char* const pair = values[0] > 0 ? "bc" : "cb";
    return fmt::format("((a:{},{}:1):{},{}:{},d:{});", std::exp(values[1] / 2), pair[0],
                       std::abs(values[0]), pair[1], std::exp(values[2] / 2),
                       std::exp(values[3] / 2));
  }
};

/// For each test, the share of 400 simulations in which it rejects at 5%.
std::map<std::string, double> rejection_rates(
    const std::function<std::string(RandomStream&)>& simulate, CompareOptions options) {
  constexpr std::size_t kRuns = 400;
  options.bootstrap.replicates = 1;
  options.permutations = options.distributions ? 19 : 59;
  std::vector<std::vector<std::pair<std::string, TestResult>>> results(kRuns);
  parallel_for({}, kRuns, [&](std::size_t run) {
    RandomStream random(1, run);
    CompareOptions own = options;
    own.bootstrap.seed = run;
    results[run] = named_tests(
        compare(parse_trees(simulate(random), {}, {.threads = 1}), own, {.threads = 1}));
  });
  std::map<std::string, double> rates;
  for (const auto& tests : results) {
    for (const auto& [name, test] : tests) rates[name] += test.p_value <= 0.05 ? 1.0 / kRuns : 0;
  }
  return rates;
}

/// Three standard errors of a rate of 5% in 400.
void expect_level_held(const std::map<std::string, double>& rates) {
  for (const auto& [name, rate] : rates) EXPECT_NEAR(rate, 0.05, 0.033) << name;
}

/// Chains are counted with caution, which the tests of lengths and of energy feel most. Those two
/// may reject less often than their level.
void expect_level_held_in_chains(std::map<std::string, double> rates) {
  for (const char* const name : {"lengths", "energy"}) {
    EXPECT_LT(rates.at(name), 0.05 + 0.033) << name;
    rates.erase(name);
  }
  expect_level_held(rates);
}

/// 7 patients against 11, with up to `most` trees each that are alike.
std::string patients(std::size_t most, RandomStream& random) {
  std::string table = "name\ttree\tarm\tpatient\n";
  for (int patient = 0; patient < 18; ++patient) {
    const Draw own = Draw().next(0, random);
    for (std::size_t i = random.below(most) + 1; i > 0; --i) {
      table += fmt::format("x\t{}\t{}\t{}\n", own.next(0.9, random).newick(),
                           patient < 7 ? "A" : "B", patient);
    }
  }
  return table;
}

TEST(Level, HoldsForIndependentTrees) {
  const auto rates = rejection_rates([](RandomStream& random) { return patients(1, random); },
                                     {.cohort = {.by = "arm"}, .distributions = true});
  EXPECT_EQ(rates.size(), 8U);
  expect_level_held(rates);
}

TEST(Level, HoldsForUnitsOfSeveralTreesIfTheyAreNamedOrSideBySide) {
  const auto simulate = [](RandomStream& random) { return patients(5, random); };
  expect_level_held(rejection_rates(
      simulate, {.cohort = {.by = "arm", .unit = "patient"}, .distributions = true}));
  EXPECT_LT(rejection_rates(simulate, {.cohort = {.by = "arm"}}).at("permanova"), 0.15);
}

/// Two runs of one posterior, whose steps keep so much `memory`.
std::string two_runs(std::array<double, 2> memory, RandomStream& random) {
  std::string text = "#NEXUS\nbegin trees;\n";
  for (const double own : memory) {
    Draw state = Draw().next(0, random);
    for (int i = 0; i < 150; ++i)
      text += fmt::format("tree gen.{} = {}\n", i, (state = state.next(own, random)).newick());
  }
  return text;
}

TEST(Level, HoldsForTwoAutocorrelatedRunsOfOnePosterior) {
  expect_level_held_in_chains(
      rejection_rates([](RandomStream& random) { return two_runs({0.8, 0.6}, random); }, {}));
}

TEST(Level, HoldsForASampleOfThoseRuns) {
  expect_level_held_in_chains(
      rejection_rates([](RandomStream& random) { return two_runs({0.8, 0.6}, random); },
                      {.sample = {.size = 100}}));
}

TEST(Level, HoldsForASampleOfUnits) {
  expect_level_held(
      rejection_rates([](RandomStream& random) { return patients(15, random); },
                      {.cohort = {.by = "arm", .unit = "patient"}, .sample = {.size = 50}}));
}

TEST(Compare, FindsAPlantedDifferenceUnderAMetricWithoutMeans) {
  std::string table = "name\ttree\tkind\n";
  for (const std::uint64_t seed : {1, 2, 3}) {
    const TreeSet trees = similar_trees(10, 12, 1, seed);
    for (const Tree& tree : trees.trees())
      table += fmt::format("x\t{}\t{}\n", to_newick(tree, trees.taxa()), seed);
  }
  const Comparison result = compare(parse_trees(table), {.cohort = {.by = "kind"}});
  EXPECT_FALSE(result.has_means);
  EXPECT_EQ(result.pairs.size(), 3U);
  EXPECT_EQ(result.tests.location.p_value, 0.001);
  EXPECT_EQ(result.view.kind, View::Kind::kMap);
  EXPECT_THAT(verdict(result), Contains(HasSubstr("The groups differ in topology (p = 0.001")));
}

TEST(KMeans, UsesTrueMeans) {
  const TreeSet trees = parse_trees(
      "((a:1,b:1):9,c:1,d:1);((a:1,c:1):1,b:1,d:1);((a:1,d:1):1,b:1,c:1);((a:3,b:1):11,c:1,d:1);");
  const Clustering found = cluster(points_of(trees, {}), {.methods = {ClusterMethod::kKMeans}});
  EXPECT_EQ(to_newick((*found.centres)[0], trees.taxa()), "(c:1,d:1,(a:2,b:1):10);");
  EXPECT_EQ(to_newick((*found.centres)[1], trees.taxa()), "(a:1,b:1,c:1,d:1);");
  EXPECT_NEAR(found.structure.search.trials[0].cost, 6, 1e-12);
}

TEST(PublicData, TheLeukaemiaCohortGivesThePublishedValues) {
  const auto path = public_data("tables/zairis_CLL.tsv");
  if (!path) GTEST_SKIP() << "the public data are not here";
  const TreeSet trees = read_trees(std::vector{*path});
  const auto expect = [&](const std::string& metric, double level, double distance,
                          Interval interval) {
    const GroupPair pair =
        compare(trees, {.metric = {metric}, .cohort = {.by = "treatment_chemo"}, .level = level})
            .farthest_pair();
    EXPECT_NEAR(pair.distance, distance, 1e-9);
    EXPECT_NEAR(pair.interval[0], interval[0], 0.015);
    EXPECT_NEAR(pair.interval[1], interval[1], 0.015);
  };
  expect("bhv", 0.9, 0.248311710, {0.148, 0.361});
  expect("projective", 0.95, 0.221125097, {0.107, 0.358});
}

TEST(PublicData, TheXenograftWindowsGiveThePublishedValues) {
  const auto path = public_data("tables/zairis_xenograft_singlecell.tsv");
  const auto meta = public_data("tables/zairis_xenograft_singlecell.meta.tsv");
  if (!path || !meta) GTEST_SKIP() << "the public data are not here";
  const Comparison result =
      compare(read_trees(std::vector{*path}),
              {.cohort = {{*meta}, "window"}, .bootstrap = {.replicates = 2}, .permutations = 1});
  EXPECT_NEAR(std::sqrt(result.groups[0].variance), 8.689104, 1e-6);
  EXPECT_NEAR(std::sqrt(result.groups[1].variance), 10.492159, 1e-6);
  EXPECT_NEAR(std::hypot(result.view.extras[0][0], result.view.extras[0][1]), 14.208833, 1e-6);
  EXPECT_EQ(result.groups[1].centre.nodes().size(), 5U);
}

}  // namespace
}  // namespace treeatlas::test::compare_test
