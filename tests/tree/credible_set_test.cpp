#include "tree/credible_set.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "support/trees.hpp"
#include "tree/clade_traces.hpp"
#include "tree/survey.hpp"

namespace treeatlas::test::credible_set_test {
namespace {

using testing::ElementsAre;

std::string repeated(std::string_view tree, std::size_t times) {
  std::string text;
  while (times-- > 0) text += tree;
  return text;
}

/// The last tree against the others.
TreeStanding standing_of_last(const TreeSet& trees, bool rooted = true) {
  return standing_of(trees[trees.size() - 1], trees.subset(all_indices(trees.size() - 1)), rooted,
                     {});
}

std::string three_topologies() {
  return repeated("((A,B),(C,D));", 60) + repeated("(((A,B),C),D);", 36) +
         repeated("(((A,C),B),D);", 4);
}

TEST(CredibleSet, IsCountedWhereTopologiesRepeat) {
  const RankedTopologies ranked = rank_topologies(parse_trees(three_topologies()), true, {});
  EXPECT_THAT(ranked.shares, ElementsAre(0.6, 0.36, 0.04));
  EXPECT_EQ(ranked.credible, 2U);
  EXPECT_EQ(rank_topologies(parse_trees(three_topologies()), false, {}).credible, 1U);
  const TreeStanding second = standing_of_last(parse_trees(three_topologies() + "(D,(C,(B,A)));"));
  EXPECT_EQ(second.is_credible, true);
  EXPECT_NEAR(second.level, 0.96, 1e-12);
  const TreeStanding third = standing_of_last(parse_trees(three_topologies() + "(((A,C),B),D);"));
  EXPECT_EQ(third.is_credible, false);
  EXPECT_EQ(third.frequency, 0.04);
  EXPECT_NEAR(third.usually_rejected, 0.04, 0.05);
  EXPECT_TRUE(third.clades[0].is_rejected());
  EXPECT_THAT(third.clades[0].rival, ElementsAre(0, 1));
  EXPECT_FALSE(third.clades[1].is_rejected());
}

TEST(CredibleSet, IsNotListedWhereTopologiesDoNotRepeat) {
  const RankedTopologies ranked = rank_topologies(random_trees(100, 12, 1), true, {});
  EXPECT_EQ(ranked.credible, 0U);
  EXPECT_EQ(ranked.holding_most, 95U);
}

TEST(CredibleSet, ExcludesNothingOnAFewTreesOrWithPolytomies) {
  EXPECT_FALSE(standing_of_last(parse_trees(repeated("((A,B),(C,D));", 10) + "((A,C),(B,D));"))
                   .is_credible.has_value());
  EXPECT_TRUE(std::isnan(standing_of_last(parse_trees(three_topologies() + "((A,B),C,D);")).level));
}

TEST(CredibleSet, HoldsNineteenInTwentyFreshTreesAndNoStranger) {
  std::size_t outside = 0;
  constexpr std::size_t kTrials = 200;
  for (std::uint64_t seed = 0; seed < kTrials; ++seed) {
    TreeSet trees = similar_trees(61, 16, 4, seed);
    const TreeStanding fresh = standing_of_last(trees);
    EXPECT_FALSE(fresh.is_counted);
    outside += fresh.is_credible == false ? 1 : 0;
  }
  EXPECT_THAT(outside, testing::AllOf(testing::Ge(2U), testing::Le(20U)));
  EXPECT_EQ(
      standing_of_last(joined({similar_trees(60, 30, 2, 1), random_trees(1, 30, 2)})).is_credible,
      false);
}

TEST(CladeTraces, MatchTheDefinition) {
  const TreeSet trees = random_trees(60, 6, 1, {.polytomy = 0.1});
  const std::vector<std::vector<TaxonId>> groups{{0, 1}, {1, 3, 5}};
  const TimeScale scale;
  const std::vector<CladeTrace> traces = trace_clades(trees, groups, true, &scale, {});
  std::vector<double> heights;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    std::vector<double> intrusions(6);
    for (std::size_t i = 0; i < trees.size(); ++i) {
      const std::span<const Node> nodes = trees[i].nodes();
      std::vector<std::vector<TaxonId>> below(nodes.size());
      for (const TaxonId taxon : trees[i].taxa()) {
        auto node =
            static_cast<Index>(std::ranges::find(nodes, taxon, &Node::taxon) - nodes.begin());
        for (; node != kNone; node = nodes[node].parent) below[node].push_back(taxon);
      }
      Index ancestor = 0;
      while (!std::ranges::includes(below[ancestor], groups[g])) ++ancestor;
      find_heights(trees[i], heights);
      EXPECT_EQ(traces[g].presence[i], below[ancestor] == groups[g] ? 1 : 0);
      EXPECT_EQ(traces[g].heights[i], heights[ancestor]);
      for (const TaxonId taxon : below[ancestor])
        intrusions[taxon] += std::ranges::contains(groups[g], taxon) ? 0 : 1;
    }
    EXPECT_EQ(traces[g].intrusions, intrusions);
  }
}

}  // namespace
}  // namespace treeatlas::test::credible_set_test
