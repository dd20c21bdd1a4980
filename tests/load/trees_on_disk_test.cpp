#include "load/trees_on_disk.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/trees.hpp"
#include "treeatlas/io/read_trees.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::test::trees_on_disk_test {
namespace {

TEST(TreesOnDisk, AreTheSameTreesInAnyOrderOnAnyThread) {
  const TreeSet trees = random_trees(600, 20, 1, {.polytomy = 0.1, .missing = 0.1});
  const TreeSet kept = collect_within(trees, 40'000);
  ASSERT_EQ(kept.names(), trees.names());
  EXPECT_EQ(kept[0].nodes().data(), trees[0].nodes().data());
  EXPECT_NE(kept[599].nodes().data(), trees[599].nodes().data());
  parallel_for({}, 3 * trees.size(), [&](std::size_t step) {
    const std::size_t i = step * 77 % trees.size();
    EXPECT_EQ(to_newick(kept[i], kept.taxa()), to_newick(trees[i], trees.taxa()));
    EXPECT_EQ(kept[i].root_degree(), trees[i].root_degree());
    EXPECT_EQ(kept[i].leaf_count(), trees[i].leaf_count());
  });
}

TEST(TreesOnDisk, KeepTheirNotesAndOutliveTheirSet) {
  const TreeSet trees = parse_trees("((a,b)90:1,c,d);((a,c)70:2,b,d);", {.keep_notes = true});
  const Tree tree = collect_within(trees, 0)[1];
  EXPECT_EQ(tree.notes()[2].label, "70");
  EXPECT_EQ(tree.nodes()[2].length, 2);
}

}  // namespace
}  // namespace treeatlas::test::trees_on_disk_test
