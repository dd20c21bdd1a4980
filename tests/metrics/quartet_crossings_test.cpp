#include "metrics/quartet_crossings.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "naive/metrics.hpp"
#include "support/trees.hpp"

namespace treeatlas::test::quartet_crossings_test {
namespace {

std::vector<double> by_crossings(const TreeSet& trees, bool rooted) {
  const std::vector<Clades> clades = clades_of(trees, {.rooted = rooted}, default_context());
  QuartetCrossings crossings;
  std::vector<double> found;
  for (std::size_t a = 0; a < clades.size(); ++a) {
    for (std::size_t b = a + 1; b < clades.size(); ++b) {
      found.push_back(crossings.distance(clades[a], clades[b]));
      EXPECT_EQ(crossings.distance(clades[b], clades[a]), found.back());
    }
  }
  return found;
}

std::vector<double> by_definition(const TreeSet& trees, bool rooted) {
  std::vector<double> found;
  for (std::size_t a = 0; a < trees.size(); ++a) {
    for (std::size_t b = a + 1; b < trees.size(); ++b)
      found.push_back(naive::distance("quartet", trees[a], trees[b], {.rooted = rooted}).first);
  }
  return found;
}

/// Diffuse and tight, from binary to nearly stars.
TreeSet mixed_trees(std::size_t leaves) {
  std::vector<TreeSet> parts;
  for (const double polytomy : {0.0, 0.3, 0.8}) {
    parts.push_back(random_trees(2, leaves, leaves + parts.size(), {.polytomy = polytomy}));
    parts.push_back(similar_trees(2, leaves, 3, leaves + parts.size(), {.polytomy = polytomy}));
  }
  return joined(parts);
}

TEST(QuartetCrossings, MatchTheDefinitionOnAllSmallTrees) {
  for (std::size_t leaves = 1; leaves <= 5; ++leaves) {
    const TreeSet trees = all_rooted_trees(leaves);
    EXPECT_EQ(by_crossings(trees, true), by_definition(trees, true)) << leaves;
  }
}

TEST(QuartetCrossings, MatchTheDefinitionOnRandomTrees) {
  for (const std::size_t leaves : {7, 12, 18}) {
    const TreeSet trees = mixed_trees(leaves);
    EXPECT_EQ(by_crossings(trees, false), by_definition(trees, false)) << leaves;
  }
}

TEST(QuartetCrossings, MatchTheSweepUpToItsLimit) {
  for (const std::size_t leaves : {40, 150, 476}) {
    const TreeSet trees = mixed_trees(leaves);
    for (const bool rooted : {false, true})
      EXPECT_EQ(by_crossings(trees, rooted), distances(trees, "quartet", {.rooted = rooted}));
  }
}

TEST(QuartetCrossings, AStarIsHalfOfAllQuartetsFromTheLargestBinaryTree) {
  constexpr std::size_t kLeaves = 65'000;
  std::string star = "(t0";
  for (std::size_t leaf = 1; leaf < kLeaves; ++leaf) star += fmt::format(",t{}", leaf);
  std::string ladder = std::string(kLeaves - 1, '(') + "t0";
  for (std::size_t leaf = 1; leaf < kLeaves; ++leaf) ladder += fmt::format(",t{})", leaf);
  const std::size_t quartets =
      kLeaves * (kLeaves - 1) / 2 * ((kLeaves - 2) * (kLeaves - 3) / 2) / 6;
  EXPECT_EQ(distances(parse_trees(star + ");" + ladder + ";"), "quartet"),
            std::vector{static_cast<double>(quartets) / 2});
}

}  // namespace
}  // namespace treeatlas::test::quartet_crossings_test
