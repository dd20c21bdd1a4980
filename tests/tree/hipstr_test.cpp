#include "tree/hipstr.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "naive/splits.hpp"
#include "support/trees.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::test::hipstr_test {
namespace {

using naive::Side;

constexpr HipstrOptions kCcd0{.pairs_clades = true};
constexpr HipstrOptions kMajority{.keeps_majority = true};

struct Search {
  CladeStream stream;
  CladeCounts counts;

  explicit Search(const TreeSet& trees, bool rooted = true, const Context& context = {})
      : stream(trees, trees, rooted, context), counts(count_clades(stream, {.find_best = true})) {}

  Hipstr operator()(const HipstrOptions& options = {}) const {
    return hipstr(stream, counts, options);
  }
};

std::vector<Side> splits_of(const Tree& tree, bool rooted) {
  std::vector<Side> splits = naive::edges_of(tree, tree.taxa(), rooted).splits();
  std::ranges::sort(splits);
  return splits;
}

std::map<Side, double> frequencies(const TreeSet& trees, bool rooted) {
  std::map<Side, double> found;
  for (const Tree& tree : trees.trees()) {
    for (const Side& side : splits_of(tree, rooted)) found[side] += 1;
  }
  for (auto& [side, count] : found) count /= static_cast<double>(trees.size());
  return found;
}

double product(const std::vector<Side>& splits, const std::map<Side, double>& known) {
  double result = 1;
  for (const Side& side : splits) result *= known.contains(side) ? known.at(side) : 0;
  return result;
}

TEST(CladeDistributions, HaveTheEntropiesOfAWorkedExample) {
  const Search search(
      parse_trees("(((A,B),C),(D,E)); (((A,B),C),(D,E)); ((((B,C),A),D),E); ((((A,B),C),D),E);"
                  "(((A,B),(C,D)),E); ((A,B),(C,(D,E)));"));
  EXPECT_NEAR(search(kCcd0).entropy, 1.610582, 1e-6);
  EXPECT_NEAR(search().entropy, 1.704551, 1e-6);
  EXPECT_NEAR(log_of(search(kCcd0).credibility), std::log(60.0 / 216), 1e-8);
}

TEST(CladeDistributions, Ccd0MatchesItsDefinitionOverEveryTree) {
  const TreeSet every = all_rooted_trees(6);
  std::size_t widened = 0;
  for (const bool rooted : {true, false}) {
    std::vector<std::vector<Side>> binary;
    for (const Tree& tree : every.trees()) {
      if (!tree.has_polytomy(true)) binary.push_back(splits_of(tree, rooted));
    }
    std::ranges::sort(binary);
    binary.erase(std::ranges::unique(binary).begin(), binary.end());
    ASSERT_EQ(binary.size(), rooted ? 945U : 105U);
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
      const TreeSet trees = random_trees(10, 6, seed);
      const std::map<Side, double> known = frequencies(trees, rooted);
      double best = 0;
      double total = 0;
      double weighted_logs = 0;
      for (const std::vector<Side>& splits : binary) {
        const double own = product(splits, known);
        best = std::max(best, own);
        total += own;
        weighted_logs += own > 0 ? own * std::log(own) : 0;
      }
      const Search search(trees, rooted);
      const Hipstr found = search(kCcd0);
      EXPECT_NEAR(log_of(found.credibility), std::log(best), 1e-8) << seed;
      EXPECT_NEAR(product(splits_of(found.tree, rooted), known), best, 1e-12) << seed;
      EXPECT_NEAR(found.entropy, std::log(total) - (weighted_logs / total), 1e-9) << seed;
      widened += found.forks > search().forks ? 1 : 0;
    }
  }
  EXPECT_GT(widened, 0U);
}

TEST(CladeDistributions, Ccd0JoinsCladesThatWereNeverSisters) {
  // AB and CD are common, and so is ABCD, but no tree has all three.
  const Search search(
      parse_trees("((((A,B),C),D),E); ((((A,B),D),C),E); ((((C,D),A),B),E); ((((C,D),B),A),E);"));
  EXPECT_NEAR(log_of(search().credibility), std::log(0.5 * 0.25), 1e-8);
  EXPECT_NEAR(log_of(search(kCcd0).credibility), std::log(0.5 * 0.5), 1e-8);
}

TEST(CladeDistributions, WiderSearchesNeverScoreLowerEvenWithPolytomies) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Search search(similar_trees(30, 25, 4, seed, {.polytomy = seed % 2 == 0 ? 0.1 : 0}),
                        seed % 3 != 0);
    EXPECT_GE(search(kCcd0).credibility, search().credibility);
    EXPECT_GE(search().credibility, search.counts.best_credibility);
    EXPECT_GE(search(kCcd0).forks, search().forks);
  }
}

TEST(CladeDistributions, MrHipstrHasEveryCladeOfTheMajority) {
  // A with B is in 8 of the 15 trees, but in company that is never the same twice.
  std::string text = "[&W 7] (((A,C),B),((D,E),F));";
  for (const char* tree : {"((((A,B),D),C),(E,F));", "((((A,B),E),C),(D,F));",
                           "((((A,B),F),D),(C,E));", "(((A,B),(C,D)),(E,F));"})
    text += std::string("[&W 2]") + tree;
  const Search search(parse_trees(text));
  EXPECT_EQ(search().majority_lacked, 1U);
  EXPECT_EQ(search(kMajority).majority_lacked, 0U);
  EXPECT_LT(search(kMajority).credibility, search().credibility);
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const TreeSet trees = similar_trees(9, 14, 3, seed);
    const std::vector<Side> kept = splits_of(Search(trees)(kMajority).tree, true);
    for (const auto& [side, frequency] : frequencies(trees, true))
      EXPECT_TRUE(frequency <= 0.5 || std::ranges::contains(kept, side)) << seed;
  }
}

TEST(CladeDistributions, Ccd0DependsOnNeitherThreadsNorTheOrderOfChildren) {
  const TreeSet trees = random_trees(150, 40, 3);
  RandomStream random(1, 0);
  const TreeSet shuffled =
      transformed(trees, [&](const Tree& tree) { return with_children_shuffled(tree, random); });
  const Hipstr one = Search(trees, true, {.threads = 1})(kCcd0);
  const Hipstr other = Search(shuffled, true, {.threads = 3})(kCcd0);
  EXPECT_EQ(to_newick(one.tree, trees.taxa()), to_newick(other.tree, trees.taxa()));
  EXPECT_EQ(one.entropy, other.entropy);
}

TEST(CladeDistributions, Ccd0SaysWhenRareCladesWereLeftOut) {
  const TreeSet trees = similar_trees(80, 20, 4, 1);
  const CladeStream stream(trees, trees, true, {});
  const CladeCounts few = count_clades(stream, {.find_best = true, .most_clades = 50});
  const Hipstr found = hipstr(stream, few, kCcd0);
  EXPECT_FALSE(found.is_exact);
  EXPECT_TRUE(std::isnan(found.entropy));
  EXPECT_GE(found.credibility, hipstr(stream, few).credibility);
}

TEST(CladeDistributions, MatchTheCcdPackageOnPublicPosteriors) {
  struct Reference {
    const char* file;
    std::size_t forks;
    double ccd0_entropy, ccd1_entropy, mcc, hipstr, ccd0;
  };
  for (const Reference& expected : {Reference{"sets/beast2_hcv_coalescent.trees", 47225, 38.780073,
                                              40.185013, -82.5678, -65.1665, -64.973484},
                                    Reference{"sets/beast2_h3n2_tipdated.trees", 75655, 126.553964,
                                              83.839194, -296.5300, -245.6836, -235.995161}}) {
    const auto path = public_data(expected.file);
    if (!path) GTEST_SKIP() << "the public data are not beside the checkout";
    const Search search(read_trees({&*path, 1}, {.burnin = {Burnin::Unit::kCustomary}}));
    const Hipstr ccd0 = search(kCcd0);
    EXPECT_EQ(ccd0.forks, expected.forks);
    EXPECT_NEAR(ccd0.entropy, expected.ccd0_entropy, 1e-6);
    EXPECT_NEAR(search().entropy, expected.ccd1_entropy, 1e-6);
    EXPECT_NEAR(log_of(search.counts.best_credibility), expected.mcc, 1e-4);
    EXPECT_NEAR(log_of(search().credibility), expected.hipstr, 1e-4);
    EXPECT_NEAR(log_of(ccd0.credibility), expected.ccd0, 1e-6);
  }
}

}  // namespace
}  // namespace treeatlas::test::hipstr_test
