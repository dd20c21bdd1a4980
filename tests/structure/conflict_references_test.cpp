#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "structure/association_words.hpp"
#include "structure/conflict_covariates.hpp"
#include "structure/conflict_words.hpp"
#include "structure/find_conflicts.hpp"
#include "support/trees.hpp"

namespace treeatlas::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// No trees if the public data are not here.
TreeSet public_trees_after(const std::vector<std::string>& names, std::string_view burnin) {
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    const auto path = public_data(name);
    if (!path) return empty_set(0);
    paths.push_back(*path);
  }
  return read_trees(paths, {.burnin = Burnin::parse(burnin)}, Context{});
}

void expect_conflict_counts(const Conflicts& found, std::size_t agreed, std::size_t conflicts,
                            const std::vector<double>& shares) {
  EXPECT_EQ(found.agreed, agreed);
  ASSERT_EQ(found.conflicts.size(), conflicts);
  for (std::size_t rank = 0; rank < shares.size(); ++rank)
    EXPECT_NEAR(found.conflicts[rank].share, shares[rank], 1e-6);
}

std::vector<std::size_t> first_arrangement_counts(const Conflict& conflict) {
  std::vector<std::size_t> counts;
  for (const Arrangement& arrangement : conflict.arrangements) {
    if (!arrangement.splits.empty()) counts.push_back(arrangement.trees);
  }
  return counts;
}

TEST(ConflictReferences, Wasps) {
  const TreeSet trees =
      fixture({"../../examples/wasps.run1.t.gz", "../../examples/wasps.run2.t.gz"},
              {.burnin = Burnin::parse("25%")});
  ASSERT_EQ(trees.size(), 1502U);
  expect_conflict_counts(find_conflicts(trees, {}, Context{}), 22, 4,
                         {0.423713, 0.198623, 0.108537});
}

TEST(ConflictReferences, MammalsShowTheKnownControversies) {
  const TreeSet trees = public_trees_after({"sets/genetrees_song_mammals.tre"}, "0");
  if (trees.size() == 0) GTEST_SKIP() << "the public data are not here";
  const Conflicts found =
      find_conflicts(trees, {.outgroup = {*trees.taxa().find("Chicken")}}, Context{});
  expect_conflict_counts(found, 23, 8, {0.064249, 0.057702, 0.056795});
  EXPECT_THAT(first_arrangement_counts(found.conflicts[0]), ElementsAre(121, 118, 73));
  EXPECT_THAT(first_arrangement_counts(found.conflicts[3]), ElementsAre(159, 121, 110));
  EXPECT_THAT(first_arrangement_counts(found.conflicts[6]), ElementsAre(270, 76, 65));
  EXPECT_EQ(describe_agreement(found),
            "They agree on 23 of 34 branches, and disagree in 8 places.");
  EXPECT_EQ(describe_conflict(found, 0),
            "Tree_Shrew goes with Pika to Rat (7 taxa) in 29% of trees, with Tarsier to Human "
            "(9 taxa) in 28%, and outside both in 17%.");
  EXPECT_THAT(describe_conflict(found, 2), HasSubstr("Horse"));
}

TEST(ConflictReferences, Posteriors) {
  const TreeSet pythons = public_trees_after({"sets/beast1_pythonidae_ultrametric.trees"}, "10%");
  if (pythons.size() == 0) GTEST_SKIP() << "the public data are not here";
  expect_conflict_counts(find_conflicts(pythons, {}, Context{}), 26, 4,
                         {0.228053, 0.129053, 0.106625});
  expect_conflict_counts(
      find_conflicts(public_trees_after({"sets/beast2_h3n2_tipdated.trees"}, "10%"), {}, Context{}),
      47, 17, {0.025536, 0.016438, 0.010861});

  const Conflicts fungi = find_conflicts(
      public_trees_after({"sets/mrbayes_fungus.run1.t", "sets/mrbayes_fungus.run2.t"}, "25%"), {},
      Context{});
  expect_conflict_counts(fungi, 45, 3, {0.795216, 0.015597, 0.014585});
  EXPECT_EQ(fungi.conflicts.at(0).splits.size(), 91U);
  EXPECT_EQ(fungi.conflicts.at(0).parts.size(), 37U);

  const Conflicts bears =
      find_conflicts(public_trees_after({"sets/revbayes_bears_fbd.trees"}, "10%"), {}, Context{});
  expect_conflict_counts(bears, 1, 2, {0.151575, 0.120694});
  EXPECT_EQ(bears.conflicts.at(0).parts.at(bears.conflicts.at(0).mover).name, "Ursus_abstrusus");
}

TEST(ConflictReferences, MissingTaxaHideNoPlantedConflict) {
  const TreeSet partial = public_trees_after({"planted/genes400.nwk"}, "0");
  if (partial.size() == 0) GTEST_SKIP() << "the public data are not here";
  const Conflicts found = find_conflicts(partial, {}, Context{});
  const Conflicts full =
      find_conflicts(public_trees_after({"planted/genes400.full.nwk"}, "0"), {}, Context{});
  EXPECT_EQ(found.short_names, full.short_names);
  EXPECT_EQ(found.agreed, full.agreed);
  ASSERT_EQ(found.conflicts.size(), full.conflicts.size());
  for (std::size_t rank = 0; rank < full.conflicts.size(); ++rank) {
    EXPECT_EQ(found.conflicts[rank].splits.size(), full.conflicts[rank].splits.size());
    EXPECT_NEAR(found.conflicts[rank].share, full.conflicts[rank].share, 0.01);
  }
}

TEST(ConflictReferences, LynxWindowsLeadToTheXChromosome) {
  const TreeSet trees = public_trees_after({"genes/lynx_windows.tsv.gz"}, "0");
  if (trees.size() == 0) GTEST_SKIP() << "the public data are not here";
  const Conflicts found = find_conflicts(trees, {.rooted = true}, Context{});
  Table covariates;
  covariates.add("tree", trees.names());
  EXPECT_THAT(
      association_verdict(trees, found, find_associations(trees, found, covariates, Context{}), 3),
      ElementsAre("LLY goes with LCA in 53% of the 1273 trees whose Chromosome is X, "
                  "against 23% of the others."));
}

}  // namespace
}  // namespace treeatlas::test
