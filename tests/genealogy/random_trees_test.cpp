#include "genealogy/random_trees.hpp"

#include <gtest/gtest.h>

#include "support/trees.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::random_trees_test {
namespace {

/// How often each topology comes up in so many draws.
template <typename Draw>
std::vector<double> tally(std::size_t leaves, bool rooted, std::size_t draws, const Draw& draw) {
  TreeSet trees = test::empty_set(leaves);
  for (std::size_t i = 0; i < draws; ++i) trees.add(draw());
  const Topologies topologies = distinct_topologies(trees, rooted);
  std::vector<double> counts(topologies.first_tree.size());
  for (const Index topology : topologies.of_tree) ++counts[topology];
  return counts;
}

void expect_uniform_on_105(const std::vector<double>& counts) {
  ASSERT_EQ(counts.size(), 105U);
  double chi_square = 0;
  for (const double count : counts) chi_square += (count - 50) * (count - 50) / 50;
  EXPECT_LT(chi_square, 155);  // The 0.999 quantile, with 104 degrees of freedom.
}

TEST(RandomTrees, EveryTopologyIsEquallyLikely) {
  RandomStream random(1, 0);
  expect_uniform_on_105(tally(5, true, 5250, [&] { return uniform_tree(5, true, random); }));
  expect_uniform_on_105(tally(6, false, 5250, [&] { return uniform_tree(6, false, random); }));
  expect_uniform_on_105(tally(6, false, 5250, [&] {
    return with_random_leaves(uniform_tree(4, false, random), 6, random);
  }));
  const Tree start = uniform_tree(6, false, random);
  expect_uniform_on_105(tally(6, false, 5250, [&] { return random_spr(start, random, 20); }));
}

TEST(RandomTrees, OneMoveReachesExactlyTheSprNeighbours) {
  RandomStream random(2, 0);
  for (const std::size_t leaves : {4U, 5U, 7U, 9U}) {
    const Tree start = uniform_tree(leaves, false, random);
    // Allen & Steel (2001).
    EXPECT_EQ(tally(leaves, false, 3000, [&] { return random_spr(start, random); }).size(),
              2 * (leaves - 3) * (2 * leaves - 7));
  }
  // A rooted ladder has 3n^2 - 13n + 14 (Song 2003).
  const Tree ladder({{2, 0}, {2, 1}, {4}, {4, 2}, {6}, {6, 3}, {8}, {8, 4}, {}}, true);
  EXPECT_EQ(tally(5, true, 1000, [&] { return random_spr(ladder, random); }).size(), 24U);
}

TEST(RandomTrees, TheTwoChoicesOfMoveWeighTheNeighboursDifferently) {
  // In (((0, 1), 2), 3), each leaf has four edges to go to and the cherry has two. The cherry
  // survives both its moves, and two each of those of 2 and 3.
  const Tree ladder({{2, 0}, {2, 1}, {4}, {4, 2}, {6}, {6, 3}, {}}, true);
  RandomStream random(5, 0);
  const auto share_keeping_cherry = [&](SprChoice choice) {
    double kept = 0;
    for (int draw = 0; draw < 10'000; ++draw) {
      const Tree tree = random_spr(ladder, random, 1, choice);
      std::vector<Index> parents(4);
      for (const Node& node : tree.nodes()) {
        if (node.is_leaf()) parents[node.taxon] = node.parent;
      }
      kept += parents[0] == parents[1] ? 1 : 0;
    }
    return kept / 10'000;
  };
  EXPECT_NEAR(share_keeping_cherry(SprChoice::kPair), 6.0 / 18, 0.015);
  EXPECT_NEAR(share_keeping_cherry(SprChoice::kCutFirst), (0.5 + 0.5 + 1) / 5, 0.015);
}

TEST(RandomTrees, AWalkStartsAtItsStartAndAlwaysMoves) {
  RandomStream random(3, 0);
  for (const bool rooted : {false, true}) {
    TreeSet trees = test::empty_set(6);
    trees.add(uniform_tree(6, rooted, random));
    for (const Tree& tree : spr_walk(trees[0], 200, random)) trees.add(tree);
    const std::vector<Index> topology = distinct_topologies(trees, rooted).of_tree;
    EXPECT_EQ(topology[0], topology[1]);
    for (std::size_t i = 2; i < trees.size(); ++i) EXPECT_NE(topology[i], topology[i - 1]);
  }
}

TEST(RandomTrees, RefusesTreesThatCannotMove) {
  RandomStream random(4, 0);
  EXPECT_THROW(uniform_tree(2, false, random), InputError);
  EXPECT_THROW(random_spr(uniform_tree(3, false, random), random), InputError);
  EXPECT_THROW(random_spr(Tree({{3, 0}, {3, 1}, {3, 2}, {}}, true), random), InputError);
}

}  // namespace
}  // namespace treeatlas::random_trees_test
