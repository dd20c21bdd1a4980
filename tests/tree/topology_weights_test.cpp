#include "tree/topology_weights.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "naive/quartets.hpp"
#include "naive/splits.hpp"
#include "support/trees.hpp"
#include "tree/several_tips.hpp"

namespace treeatlas::test::topology_weights_test {
namespace {

/// Random trees on `tips` tips, which are dealt to the `taxa` in turn.
TreeSet trees_with_several_tips(std::size_t count, Index tips, Index taxa, Shape shape) {
  std::vector<TaxonId> renamed = all_indices(tips);
  for (TaxonId& taxon : renamed) taxon %= taxa;
  return transformed(random_trees(count, tips, taxa, shape),
                     [&](const Tree& tree) { return relabelled(tree, renamed); });
}

void expect_weights_by_definition(const TreeSet& trees, Index taxa, bool rooted) {
  const TopologyWeights found = topology_weights(trees, rooted, {});
  const auto splits = [&](const Tree& tree) {
    return naive::edges_of(tree, all_indices(taxa), rooted).splits();
  };
  std::map<std::vector<naive::Side>, std::size_t> column_of;
  for (const Tree& topology : found.topologies)
    column_of.emplace(splits(topology), column_of.size());
  ASSERT_EQ(column_of.size(), found.topologies.size());
  for (std::size_t i = 0; i < trees.size(); ++i) {
    // The last count is of the choices that are not fully resolved.
    std::vector<double> counts(column_of.size() + 1);
    double ways = 0;
    naive::for_each_choice_of_tips(trees[i], [&](const Tree& choice) {
      ++counts[choice.has_polytomy(rooted) ? column_of.size() : column_of.at(splits(choice))];
      ++ways;
    });
    EXPECT_EQ(found.ways[i], ways);
    EXPECT_EQ(found.unresolved[i], counts.back() / ways);
    for (std::size_t j = 0; j < column_of.size(); ++j)
      ASSERT_EQ(found.weights(i, j), counts[j] / ways) << taxa << " taxa, tree " << i;
  }
  EXPECT_TRUE(std::ranges::is_sorted(found.means, std::greater()));
}

TEST(TopologyWeights, MatchEveryChoiceOfTipsWithPolytomiesRootedOrNot) {
  for (Index taxa = 3; taxa <= kMostWeighedTaxa; ++taxa) {
    for (const bool rooted : {false, true}) {
      if (!has_few_topologies(taxa, rooted)) continue;
      expect_weights_by_definition(trees_with_several_tips(6, 12, taxa, {.polytomy = 0.2}), taxa,
                                   rooted);
    }
  }
}

TEST(TopologyWeights, MeansGoByTheTreesWeightsAndSkipThoseThatLackATaxon) {
  const TreeSet trees = parse_trees("[&W 1] ((A,B),(A,C),D); [&W 3] ((A,B),C,D); [&W 9] (A,B,C);",
                                    {.several_tips = true});
  const TopologyWeights found = topology_weights(trees, false, {});
  EXPECT_EQ(found.means, (std::vector{0.875, 0.125, 0.0}));
  EXPECT_EQ(found.ways, (std::vector{2.0, 1.0, 0.0}));
  EXPECT_TRUE(std::isnan(found.weights(2, 0)) && std::isnan(found.unresolved[2]));
}

TEST(SeveralTips, DrawsHaveOneTipOfEachTaxonAndFollowTheWeights) {
  constexpr std::size_t kDraws = 2000;
  const TreeSet one = trees_with_several_tips(1, 14, 4, {});
  const TreeSet copies = one.subset(std::vector<Index>(kDraws));
  const TreeSet drawn = with_one_tip_each(copies, 1);
  EXPECT_TRUE(has_several_tips(copies));
  EXPECT_FALSE(has_several_tips(drawn));
  const TopologyWeights exact = topology_weights(one, false, {});
  const TopologyWeights sampled = topology_weights(drawn, false, {});
  for (std::size_t j = 0; j < 3; ++j)
    EXPECT_NEAR(sampled.means[j], exact.means[j], 2 / std::sqrt(kDraws));
}

}  // namespace
}  // namespace treeatlas::test::topology_weights_test
