#include "tree/quartet_median.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "naive/quartets.hpp"
#include "naive/splits.hpp"
#include "numeric/simd.hpp"
#include "support/trees.hpp"
#include "tree/hanging.hpp"
#include "tree/tree_completion.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::test::quartet_median_test {
namespace {

std::vector<naive::Side> splits_on(const Tree& tree, const Tree& of, bool rooted = false) {
  return naive::edges_of(tree, of.taxa(), rooted).splits();
}

/// Tip t becomes a tip of the taxon t modulo `taxa`.
TreeSet with_fewer_taxa(const TreeSet& trees, Index taxa) {
  std::vector<TaxonId> renamed = all_indices(trees.taxa().size());
  for (TaxonId& taxon : renamed) taxon %= taxa;
  return transformed(trees, [&](const Tree& tree) { return relabelled(tree, renamed); });
}

TreeSet with_random_weights(const TreeSet& trees) {
  RandomStream random(1, 0);
  TreeSet weighted = trees.empty_copy();
  for (const Tree& tree : trees.trees()) weighted.add(tree, {.weight = 0.01 + random.uniform()});
  return weighted;
}

TEST(QuartetMedian, GivesAstralsTreeAndScoreForAnExampleWithGapsAndAPolytomy) {
  const TreeSet genes = parse_trees(
      "((A,B),C,(D,(E,F))); ((A,B),C,(D,(E,F))); ((A,B),C,(D,(E,F))); ((A,B),D,(C,(E,F)));"
      "((A,C),B,(D,(E,F))); ((A,E),C,(D,(B,F))); (A,C,(D,E)); ((A,B),C,D,(E,F));");
  const QuartetMedian median = quartet_median(genes);
  EXPECT_EQ(splits_on(median.tree, genes[0]), splits_on(genes[0], genes[0]));
  EXPECT_EQ(median.score, 81);
  EXPECT_EQ(median.resolved, 102);
  EXPECT_EQ(median.tied_branches, 0U);
}

TEST(QuartetMedian, ScoreMatchesDefinitionOnEveryInstructionSet) {
  for_each_simd_target([](std::string_view target) {
    const TreeSet genes = random_trees(9, 17, 1, {.polytomy = 0.3, .missing = 0.2});
    const QuartetMedian median = quartet_median(genes);
    const naive::QuartetAgreement expected = naive::quartet_agreement(median.tree, genes);
    EXPECT_EQ(median.score, expected.agreeing) << target;
    EXPECT_EQ(median.resolved, expected.resolved) << target;
  });
}

TEST(QuartetMedian, IsTheBestOfAllTreesWithWeightsAndSeveralTips) {
  TreeSet all = empty_set(6);
  for (const TreeSet rooted = all_rooted_trees(5); const Tree& tree : rooted.trees()) {
    if (!tree.has_polytomy(true)) all.add(with_root_as_taxon(tree, 5));
  }
  ASSERT_EQ(all.size(), 105U);
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const Shape shape{.polytomy = seed % 2 == 0 ? 0 : 0.3, .missing = 0.1};
    const TreeSet genes =
        with_random_weights(with_fewer_taxa(random_trees(6, seed < 4 ? 6 : 9, seed, shape), 6));
    const QuartetMedian median = quartet_median(genes);
    double best = 0;
    for (const Tree& tree : all.trees())
      best = std::max(best, naive::quartet_agreement(tree, genes).agreeing);
    const naive::QuartetAgreement own = naive::quartet_agreement(median.tree, genes);
    EXPECT_NEAR(own.agreeing, best, 1e-9) << seed;
    EXPECT_NEAR(median.score, best, 1e-9) << seed;
    if (seed < 4 || seed % 2 == 0) {
      EXPECT_NEAR(median.resolved, own.resolved, 1e-9) << seed;
    }
  }
}

TEST(QuartetMedian, PutsOneTreeTogetherFromItsPiecesRootedOrNot) {
  RandomStream random(3, 0);
  const Tree whole = random_tree(60, random);
  TreeSet pieces = empty_set(60);
  for (std::size_t i = 0; i < 150; ++i) {
    std::vector<TaxonId> kept(60, kNone);
    for (const Index taxon : random.sample(60, 25)) kept[taxon] = taxon;
    pieces.add(relabelled(whole, kept));
  }
  for (const bool rooted : {false, true}) {
    const QuartetMedian median = quartet_median(pieces, {rooted});
    EXPECT_EQ(median.score, median.resolved);
    EXPECT_EQ(median.tree.is_rooted(), rooted);
    EXPECT_EQ(splits_on(median.tree, whole, rooted), splits_on(whole, whole, rooted));
    EXPECT_EQ(splits_on(rough_quartet_median(pieces, {rooted}, {}), whole, rooted),
              splits_on(whole, whole, rooted));
  }
}

TEST(QuartetMedian, DependsNeitherOnThreadsNorOnHowTheTreesAreWritten) {
  const TreeSet genes = similar_trees(30, 40, 12, 5, {.polytomy = 0.2, .missing = 0.2});
  RandomStream random(1, 0);
  std::string shuffled;
  for (const Tree& tree : genes.trees() | std::views::reverse)
    shuffled += to_newick(with_children_shuffled(tree, random), genes.taxa());
  const TreeSet other = parse_trees(shuffled);
  EXPECT_EQ(to_newick(quartet_median(genes, {}, {.threads = 1}).tree, genes.taxa()),
            to_newick(quartet_median(other, {}, {.threads = 3}).tree, other.taxa()));
}

TEST(QuartetMedian, CountsTheBranchesThatNoQuartetDecides) {
  EXPECT_EQ(quartet_median(parse_trees("((a,b),(c,d)); ((a,c),(b,d));")).tied_branches, 1U);
  EXPECT_EQ(quartet_median(parse_trees("(a,b,c,d,e,f);")).tied_branches, 3U);
}

TEST(QuartetMedian, TakesTreesTooSmallForAQuartetAndIgnoresThoseWithoutWeight) {
  for (const char* text : {"(a);", "(a,b);", "(a,b); (b,c);", "(a,b); (c,d); (e);", "((a,b),c);"}) {
    const TreeSet genes = parse_trees(text);
    for (const bool rooted : {false, true})
      EXPECT_EQ(quartet_median(genes, {rooted}).tree.taxa(), all_indices(genes.taxa().size()));
    EXPECT_EQ(quartet_median(genes).score, 0);
  }
  EXPECT_EQ(
      quartet_median(parse_trees("[&W 1] (a,b,(c,d)); [&W 0] (a,x,(c,d));")).tree.leaf_count(), 4U);
}

TEST(QuartetMedian, ScoresAsAstralDoesOnTheMammals) {
  const auto path = public_data("sets/genetrees_song_mammals.tre");
  if (!path) GTEST_SKIP();
  EXPECT_EQ(quartet_median(read_trees({&*path, 1})).score, 25'526'915);
}

TEST(TreeCompletion, KeepsTheTreeAndAddsEveryTaxonOfTheGuide) {
  const TreeSet trees = random_trees(40, 12, 2, {.polytomy = 0.2, .missing = 0.4});
  for (std::size_t i = 1; i < trees.size(); ++i) {
    const bool rooted = i % 2 == 0;
    const Tree completed = completed_from(trees[i], trees[i - 1], rooted);
    std::vector<TaxonId> both;
    std::ranges::set_union(trees[i].taxa(), trees[i - 1].taxa(), std::back_inserter(both));
    EXPECT_EQ(completed.taxa(), both);
    EXPECT_EQ(splits_on(completed, trees[i], rooted), splits_on(trees[i], trees[i], rooted));
  }
}

}  // namespace
}  // namespace treeatlas::test::quartet_median_test
