#include "tree/split_values.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "support/trees.hpp"
#include "tree/matched_gaps.hpp"

namespace treeatlas::test::split_values_test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsNan;

TEST(SplitValues, AreReadOnEachTreesOwnTaxa) {
  const TreeSet trees = parse_trees(
      "(((a:1,b:1):2,c:3):4,(d:5,e:5):2);((a:2,c:2):5,(d:1,e:1):6);(((a:1,d:1):1,c:2):1,e:3);");
  const auto read = [&](std::vector<TaxonId> side, bool rooted, SplitValue value) {
    const Matrix found = split_values(trees, all_indices(3), {&side, 1}, rooted, value, {});
    return std::vector(found.values().begin(), found.values().end());
  };
  EXPECT_THAT(read({0, 1}, true, SplitValue::kPresence), ElementsAre(1, IsNan(), IsNan()));
  EXPECT_THAT(read({3, 4}, true, SplitValue::kPresence), ElementsAre(1, 1, 0));
  EXPECT_THAT(read({0, 1, 2}, true, SplitValue::kHeight), ElementsAre(3, 2, IsNan()));
  EXPECT_THAT(read({3, 4}, true, SplitValue::kLength), ElementsAre(2, 6, IsNan()));
  EXPECT_THAT(read({3, 4}, false, SplitValue::kLength), ElementsAre(6, 11, IsNan()));
  EXPECT_THAT(read({4}, false, SplitValue::kLength), ElementsAre(5, 1, 4));
  EXPECT_THAT(read({1}, false, SplitValue::kLength), ElementsAre(1, IsNan(), IsNan()));
  EXPECT_EQ(extent_of(trees[0], true), 7);
  EXPECT_EQ(extent_of(trees[0], false), 23);
}

TEST(SplitSketch, OfAnUnrootedTreeIgnoresItsRoot) {
  const TreeSet trees = parse_trees(
      "((a:1,b:2):3,(c:1,(d:4,e:5):2):1);(e:5,d:4,(c:1,(b:2,a:1):4):2);"
      "((a:1,c:2):3,(b:1,(d:4,e:5):2):1);");
  for (const bool with_lengths : {false, true}) {
    const auto sketch = [&](Index tree) {
      return sketch_splits(trees, {&tree, 1}, false, with_lengths, {});
    };
    EXPECT_EQ(sketch(0), sketch(1));
    EXPECT_NE(sketch(0), sketch(2));
  }
}

std::vector<Index> groups_of_thirty(std::size_t count) {
  std::vector<Index> groups = all_indices(30 * count);
  for (Index& group : groups) group /= 30;
  return groups;
}

TEST(MatchedGaps, GiveTwoGroupsTheSameSetsOfTaxa) {
  const TreeSet trees = joined(
      {random_trees(30, 20, 1, {.missing = 0.05}), random_trees(30, 20, 2, {.missing = 0.3})});
  const std::optional<MatchedGaps> matched = match_gaps(trees, groups_of_thirty(2), 4, {});
  ASSERT_TRUE(matched);
  std::array<std::multiset<std::vector<TaxonId>>, 2> taxa;
  for (std::size_t tree = 0; tree < 60; ++tree)
    taxa[tree / 30].insert(matched->trees[tree].value().taxa());
  EXPECT_EQ(taxa[0], taxa[1]);
}

TEST(MatchedGaps, SeldomPruneGroupsWhoseGapsAreAlike) {
  int pruned = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed)
    pruned += match_gaps(random_trees(60, 20, seed, {.missing = 0.2}), groups_of_thirty(2), 4, {})
                  ? 1
                  : 0;
  EXPECT_LE(pruned, 12);
}

TEST(MatchedGaps, OfManyGroupsCostOnlyThoseOfTheOddOne) {
  const TreeSet trees = joined(
      {random_trees(270, 30, 1, {.missing = 0.1}), random_trees(30, 30, 2, {.missing = 0.3})});
  const std::optional<MatchedGaps> matched = match_gaps(trees, groups_of_thirty(10), 4, {});
  ASSERT_TRUE(matched);
  std::size_t leaves = 0;
  for (const std::optional<Tree>& tree : matched->trees) leaves += tree.value().leaf_count();
  EXPECT_GT(leaves, 300U * 16);
}

}  // namespace
}  // namespace treeatlas::test::split_values_test
