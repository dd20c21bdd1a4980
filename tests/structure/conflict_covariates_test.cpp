#include "structure/conflict_covariates.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "structure/association_words.hpp"
#include "structure/find_conflicts.hpp"
#include "structure/repeated_trees.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas::test {
namespace {

struct ChainDesign {
  std::size_t trees = 1000;
  /// The chance that a tree repeats the arrangement of the one before.
  double stays = 0;
  /// How much commoner the second arrangement is in the fourth of ten scaffolds.
  double shift = 0;
};

/// Two runs, ten scaffolds, 200 small ones, a position, a drifting number and a random label.
Table covariates_along_chain(std::size_t trees, RandomStream& random) {
  Table table;
  table.add("run", trees, [&](std::size_t i) { return std::to_string(2 * i / trees); });
  table.add("scaffold", trees, [&](std::size_t i) { return "s" + std::to_string(10 * i / trees); });
  table.add("contig", trees, [&](std::size_t i) { return "c" + std::to_string(200 * i / trees); });
  table.add("position", trees,
            [&](std::size_t i) { return static_cast<double>(i % (trees / 10)); });
  double drift = 0;
  table.add("drift", trees,
            [&](std::size_t) { return drift = 0.95 * drift + random.uniform() - 0.5; });
  table.add("label", trees, [&](std::size_t) { return std::to_string(random.below(3)); });
  return table;
}

std::vector<ConflictAssociation> associations_along_chain(ChainDesign design, std::uint64_t seed) {
  const TreeSet shapes =
      repeated_trees({{1, "((a,b),(c,d));"}, {1, "((a,c),(b,d));"}, {1, "((a,d),(b,c));"}});
  RandomStream random(seed, 0);
  TreeSet trees = shapes.empty_copy();
  std::size_t shape = 0;
  for (std::size_t i = 0; i < design.trees; ++i) {
    const double shift = 10 * i / design.trees == 3 ? design.shift : 0;
    if (i == 0 || random.uniform() >= design.stays)
      shape = random.weighted(std::array{0.55 - shift, 0.3 + shift, 0.15});
    trees.add(shapes[shape]);
  }
  return find_associations(trees, find_conflicts(trees, {}, Context{}),
                           covariates_along_chain(design.trees, random), Context{});
}

int chains_with_association(ChainDesign design, std::uint64_t draws) {
  int count = 0;
  for (std::uint64_t seed = 0; seed < draws; ++seed)
    count += associations_along_chain(design, seed).empty() ? 0 : 1;
  return count;
}

TEST(ConflictCovariates, SeldomFireOnChainsThatGoWithNothing) {
  for (const double stays : {0.0, 0.5, 0.9, 0.98})
    EXPECT_LE(chains_with_association({.stays = stays}, 100), 5) << stays;
}

TEST(ConflictCovariates, FindTheScaffoldThatDiffers) {
  EXPECT_GE(chains_with_association({.trees = 4000, .stays = 0.5, .shift = 0.3}, 20), 18);
  const auto found = associations_along_chain({.trees = 4000, .shift = 0.3}, 1);
  ASSERT_FALSE(found.empty());
  EXPECT_EQ(found[0].level, "s3");
  EXPECT_EQ(found[0].trees, 400U);
  EXPECT_NEAR(found[0].inside - found[0].outside, 0.3, 0.08);
}

TEST(ConflictCovariates, TellANumberOrTheOrderAndSkipMissingCells) {
  const TreeSet shapes = repeated_trees({{1, "((a,b),c);"}, {1, "((a,c),b);"}});
  const auto shape_of = [](std::size_t i) -> Index { return (i >= 600) != (i % 5 == 0) ? 1 : 0; };
  TreeSet trees = shapes.empty_copy();
  for (std::size_t i = 0; i < 800; ++i) trees.add(shapes[shape_of(i)]);
  const Conflicts found = find_conflicts(trees, {.rooted = true}, Context{});
  Table table;
  table.add("dose", 800, [](std::size_t i) { return i % 2 == 0 ? kNA : static_cast<double>(i); });
  table.add("TopologyID", 800, [&](std::size_t i) { return std::to_string(shape_of(i)); });
  EXPECT_THAT(
      association_verdict(trees, found, find_associations(trees, found, table, Context{}), 3),
      testing::ElementsAre(
          "a goes with c in 80% of trees 601 to 800, against 20% of the others.",
          "a goes with c in 80% of the 100 trees whose dose is at least 601, against 20% of "
          "the others."));
}

TEST(ConflictCovariates, TellTwoGroupsThatNeverOverlap) {
  const TreeSet trees = repeated_trees({{30, "((a,b),c);"}, {20, "((a,c),b);"}});
  const Conflicts found = find_conflicts(trees, {.rooted = true}, Context{});
  Table table;
  table.add("host", 50, [](std::size_t i) { return i < 30 ? "oak" : "rose"; });
  EXPECT_THAT(
      association_verdict(trees, found, find_associations(trees, found, table, Context{}), 3),
      testing::ElementsAre(testing::HasSubstr("in 100% of the")));
}

}  // namespace
}  // namespace treeatlas::test
