#include "structure/conflict_words.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "structure/conflict_axes.hpp"
#include "structure/conflict_tables.hpp"
#include "structure/find_conflicts.hpp"
#include "structure/repeated_trees.hpp"
#include "structure/short_names.hpp"

namespace treeatlas::test {
namespace {

using testing::ElementsAre;

Conflicts rooted_conflicts_of(const std::vector<std::pair<int, std::string>>& counts) {
  return find_conflicts(repeated_trees(counts), {.rooted = true}, Context{});
}

TEST(ConflictWords, TellThreeArrangementsAndTheTopologiesOfAFewTaxa) {
  const Conflicts found =
      rooted_conflicts_of({{6, "(((H,C),G),O);"}, {3, "(((H,G),C),O);"}, {1, "(((C,G),H),O);"}});
  EXPECT_THAT(
      conflict_verdict(found, 3),
      ElementsAre("They agree on 1 of 2 branches, and disagree in 1 place.",
                  "  1. C goes with H in 60% of trees, with G in 10%, and outside both in 30%.",
                  "The topologies are (O,(G,(C,H))) in 6 trees (60%), (O,(C,(G,H))) in 3 "
                  "(30%), and (O,(H,(C,G))) in 1 (10%)."));
  EXPECT_EQ(conflict_title(found, 0), "where C goes");
}

TEST(ConflictWords, SayWhereAMoverGoes) {
  const Conflicts found = rooted_conflicts_of({{5, "(((a,x),b),(c,(d,e)));"},
                                               {3, "((a,b),(c,(d,(e,x))));"},
                                               {2, "((a,b),(c,((d,e),x)));"}});
  EXPECT_EQ(describe_conflict(found, 0),
            "x goes with a in 50% of trees, with e in 30%, and with d + e in 20%.");
}

TEST(ConflictWords, SayWhereAMovingRootGoes) {
  const Conflicts found = rooted_conflicts_of(
      {{5, "(a,(b,(c,(d,e))));"}, {3, "(e,(d,(c,(b,a))));"}, {2, "((a,b),(c,(d,e)));"}});
  EXPECT_EQ(describe_conflict(found, 0),
            "At the base of the tree, the first to branch off is a in 50% of trees, e in 30%, and "
            "a + b in 20%.");
}

TEST(ConflictWords, NamePartsByLabelGenusOrGroup) {
  const TreeSet trees = repeated_trees({{3, "((((Pan_a,Pan_b),(r,s)Rodentia),(y,z)95),o);"},
                                        {2, "((((Pan_a,Pan_b),(y,z)),(r,s)),o);"}});
  EXPECT_EQ(describe_conflict(find_conflicts(trees, {.rooted = true}, Context{}), 0),
            "Pan (2 taxa) goes with Rodentia (2 taxa) in 60% of trees, and with y + z in 40%.");
  const NamedTaxa bats{"Bats", {*trees.taxa().find("z"), *trees.taxa().find("y")}};
  EXPECT_THAT(
      describe_conflict(find_conflicts(trees, {.rooted = true, .groups = {bats}}, Context{}), 0),
      testing::EndsWith("with Bats (2 taxa) in 40%."));
}

TEST(ConflictWords, TellAnUnresolvedRegion) {
  EXPECT_THAT(conflict_verdict(rooted_conflicts_of({{3, "((a,b,c,d,e),(f,(g,h)));"}}), 3),
              ElementsAre("They agree on 3 of 6 branches.",
                          "The order of 5 lineages within a to e (5 taxa) is unresolved: no branch "
                          "there is in most trees."));
}

TEST(ShortNames, KeepWhatTellsNamesApart) {
  const auto shortened = [](const std::vector<std::string>& names, std::size_t room) {
    return shorten_names(names, room);
  };
  EXPECT_THAT(shortened({"out/fungus.run1.t", "out/fungus.run2.t"}, 0),
              ElementsAre("run1", "run2"));
  EXPECT_THAT(shortened({"my_chain_1.trees", "my_chain_2.trees"}, 0),
              ElementsAre("chain_1", "chain_2"));
  EXPECT_THAT(shortened({"a_b", "a-b", "a_b"}, 0), ElementsAre("a_b", "a-b", "a_b"));
  EXPECT_THAT(shortened({"Ursus_arctos", "Ursus_spelaeus"}, kRoomForName),
              ElementsAre("Ursus_arctos", "Ursus_spelaeus"));
  EXPECT_THAT(shortened({"CY068609_A_California_VRDL1_2009_2009.345",
                         "Caulobacter_crescentus_CB15..NP_419852.1", "Homo"},
                        kRoomForName),
              ElementsAre("CY068609", "Caulobacter_crescentus", "Homo"));
}

TEST(ShortNames, TellEqualTreeNamesApartByAColumn) {
  Table columns;
  columns.add("kind", Table::Texts{"x", "x", "x"});
  EXPECT_THAT(distinct_tree_names({"A1", "A1", "X"}, columns),
              ElementsAre("A1 (tree 1)", "A1 (tree 2)", "X"));
  columns.add("Window", Table::Numbers{100000, 200000, 100000});
  EXPECT_THAT(distinct_tree_names({"A1", "A1", "X"}, columns),
              ElementsAre("A1 (Window 100000)", "A1 (Window 200000)", "X"));
}

TEST(ConflictTables, ListArrangementsAndEachTreesOwn) {
  const TreeSet trees = repeated_trees(
      {{2, "(((a,b),c),o);"}, {3, "(((a,c),b),o);"}, {1, "((a,b,c),o);"}, {1, "((a,b),o);"}});
  const Conflicts found = find_conflicts(trees, {.rooted = true}, Context{});
  EXPECT_THAT(std::get<Table::Texts>(arrangements_table(found).columns().back().cells),
              ElementsAre("(b,(a,c));", "(c,(a,b));", "none of these"));
  EXPECT_THAT(std::get<Table::Numbers>(tree_arrangements_table(trees, found).columns()[1].cells),
              ElementsAre(2, 2, 1, 1, 1, 3, testing::IsNan()));
}

TEST(ConflictAxes, NameEachAxisByTheConflictThatExplainsIt) {
  const Conflicts found = rooted_conflicts_of({{5, "(((a,b),c),((d,e),f));"},
                                               {5, "(((a,b),c),((d,f),e));"},
                                               {5, "(((a,c),b),((d,e),f));"},
                                               {5, "(((a,c),b),((d,f),e));"}});
  Matrix axes(3, 20);
  for (std::size_t tree = 0; tree < 20; ++tree) {
    const double second = tree % 10 < 5 ? 1 : -1;
    axes(0, tree) = (tree < 10 ? 3 : -3) + second;
    axes(1, tree) = second;
  }
  const std::vector<AxisConflict> named = conflicts_of_axes(found, axes, {}, Context{});
  EXPECT_EQ(conflict_title(found, named[0].conflict), "where a goes");
  EXPECT_NEAR(named[0].r_squared, 1 - 0.1 * 19 / 18, 1e-12);
  EXPECT_EQ(conflict_title(found, named[1].conflict), "where d goes");
  EXPECT_NEAR(named[1].r_squared, 1, 1e-12);
  EXPECT_EQ(named[2].conflict, kNone);
}

}  // namespace
}  // namespace treeatlas::test
