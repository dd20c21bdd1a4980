#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "naive/splits.hpp"
#include "support/trees.hpp"
#include "tree/clades.hpp"
#include "tree/consensus.hpp"
#include "tree/neighbour_joining.hpp"
#include "tree/rooting.hpp"
#include "treeatlas/io/write_trees.hpp"
#include "treeatlas/tree/support.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::test::tree_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

naive::Edges edges_of(const Clades& tree) {
  naive::Edges edges{.leaves = tree.leaf_count()};
  for (Index node = 0; node < tree.lengths.size(); ++node) {
    naive::Side side(edges.leaves);
    if (node < edges.leaves) side[node] = true;
    if (node >= edges.leaves) {
      for (const Index leaf : tree.leaves_of(tree.clades[node - edges.leaves])) side[leaf] = true;
    }
    if (side.back()) side.flip();
    edges.lengths[side] += tree.lengths[node];
  }
  return edges;
}

void expect_same_edges(const naive::Edges& found, const naive::Edges& expected) {
  ASSERT_EQ(found.lengths.size(), expected.lengths.size());
  for (const auto& [side, length] : expected.lengths)
    EXPECT_NEAR(found.lengths.at(side), length, 1e-12);
}

TEST(Clades, AreTheSplitsOfTheTreeRestrictedToAnyTaxa) {
  RandomStream random(1, 0);
  for (std::size_t trial = 0; trial < 400; ++trial) {
    const bool rooted = trial % 2 == 0;
    const Tree tree = random_tree(2 + random.below(20), random, {.polytomy = 0.2});
    std::vector<TaxonId> kept = tree.taxa();
    random.shuffle(std::span(kept));
    kept.resize(2 + random.below(kept.size() - 1));
    std::vector<Index> leaf_of(tree.leaf_count(), kNone);
    for (Index leaf = 0; leaf < kept.size(); ++leaf) leaf_of[kept[leaf]] = leaf;
    Clades clades;
    CladeBuilder({.rooted = rooted, .with_lengths = true})
        .build(tree, leaf_of, static_cast<Index>(kept.size()), clades);
    expect_same_edges(edges_of(clades), naive::edges_of(tree, kept, rooted));
  }
}

TEST(Topologies, AreCountedAsKnown) {
  // Schroeder's fourth problem: 236 rooted trees on five leaves, and 26 unrooted.
  const TreeSet trees = all_rooted_trees(5);
  EXPECT_EQ(distinct_topologies(trees, true).first_tree.size(), 236U);
  EXPECT_EQ(distinct_topologies(trees, false).first_tree.size(), 26U);
  EXPECT_THAT(distinct_topologies(fixture({"child_order.nwk"}), false).of_tree,
              ElementsAre(0, 0, 0, 1, 1));
  EXPECT_THAT(distinct_topologies(parse_trees("(a,b,c);(a,b,d);(c,(b,a));"), false).of_tree,
              ElementsAre(0, 1, 0));
}

TEST(Rooting, KeepsEveryUnrootedEdge) {
  RandomStream random(2, 0);
  for (std::size_t trial = 0; trial < 200; ++trial) {
    const Tree tree = random_tree(3 + random.below(12), random, {.polytomy = 0.3});
    const Tree rooted = root_above(tree, static_cast<Index>(random.below(tree.root())));
    EXPECT_EQ(rooted.root_degree(), 2U);
    expect_same_edges(naive::edges_of(rooted, tree.taxa(), false),
                      naive::edges_of(tree, tree.taxa(), false));
  }
}

TEST(Rooting, MovesSupportWithItsEdge) {
  const TreeSet trees = parse_trees("(((a:1,b:2)90:3,c:4)80:5,d:6,e:7);", {.keep_notes = true});
  const TreeSet rooted = root_on_outgroup(trees, std::vector<std::string>{"a"});
  EXPECT_EQ(to_newick(rooted[0], trees.taxa()), "(a:0.5,(b:2,(c:4,(d:6,e:7)80:5)90:3):0.5);");
}

TEST(Rooting, NamesWhatIsWrongWithAnOutgroup) {
  const TreeSet trees = parse_trees("((Mouse,b),c,(d,e));\n((b,c),d,e);");
  const auto error_with = [&](const std::vector<std::string>& outgroup) {
    return error_of([&] { check_outgroup(trees, outgroup); });
  };
  EXPECT_THAT(error_with({"mouse"}), HasSubstr("did you mean 'Mouse'"));
  EXPECT_THAT(error_with({"Mouse", "b", "c", "d", "e"}), HasSubstr("no tree has both"));
  EXPECT_EQ(error_with({"Mouse", "b", "c"}), "no error");
}

TEST(Consensus, HonoursWeights) {
  const TreeSet trees = fixture({"tree_weights.trprobs"});
  EXPECT_EQ(to_newick(consensus(trees), trees.taxa()), "(doe,elk,(cod,(ant,bee)0.875)0.625);");
}

TEST(Consensus, StrictKeepsOnlyWhatAllHave) {
  const TreeSet trees = fixture({"polytomies.nwk"});
  const TreeSet four = trees.subset(all_indices(4));
  EXPECT_EQ(to_newick(consensus(four, {.threshold = 1}), trees.taxa()), "(D,E,F,(A,B,C)1);");
  EXPECT_EQ(to_newick(consensus(trees, {.threshold = 1}), trees.taxa()), "(A,B,C,D,E,F);");
}

TEST(Consensus, HasExactlyTheSplitsOfTheMajority) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const bool rooted = seed % 2 == 0;
    const TreeSet trees = similar_trees(6, 14, 2, seed, {.polytomy = 0.1});
    std::map<naive::Side, int> counts;
    for (const Tree& tree : trees.trees()) {
      for (const naive::Side& side : naive::edges_of(tree, tree.taxa(), rooted).splits())
        ++counts[side];
    }
    std::vector<naive::Side> majority;
    for (const auto& [side, count] : counts) {
      if (count > 3) majority.push_back(side);
    }
    const Tree found = consensus(trees, {.rooted = rooted});
    EXPECT_EQ(naive::edges_of(found, trees[0].taxa(), rooted).splits(), majority);
  }
}

TEST(Consensus, OfIncompleteCopiesIsTheWholeTree) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const bool rooted = seed % 2 == 0;
    const Tree whole = similar_trees(1, 20, 0, seed, {.polytomy = 0.1})[0];
    const Tree found = consensus(similar_trees(200, 20, 0, seed, {.polytomy = 0.1, .missing = 0.2}),
                                 {.rooted = rooted});
    EXPECT_EQ(naive::edges_of(found, whole.taxa(), rooted).splits(),
              naive::edges_of(whole, whole.taxa(), rooted).splits());
  }
}

TEST(Consensus, CountsOnlyTheTreesThatCanSpeakToASplit) {
  const TreeSet trees =
      parse_trees("((a,b),c,(d,e));((a,b),c,(d,e));((a,c),b,(d,e));(a,c,(d,e));(a,b);");
  EXPECT_EQ(to_newick(consensus(trees), trees.taxa()), "((e,d)1,c,(a,b)0.6667);");
}

TEST(NeighbourJoining, RecoversATreeFromItsPathLengths) {
  RandomStream random(3, 0);
  for (std::size_t leaves = 2; leaves < 25; ++leaves) {
    const Tree tree = random_tree(leaves, random);
    const naive::Edges edges = naive::edges_of(tree, tree.taxa(), false);
    Matrix paths(leaves, leaves);
    for (const auto& [side, length] : edges.lengths) {
      for (std::size_t i = 0; i < leaves * leaves; ++i)
        paths.values()[i] += side[i / leaves] != side[i % leaves] ? length : 0;
    }
    expect_same_edges(naive::edges_of(neighbour_joining(paths), tree.taxa(), false), edges);
  }
}

std::string collapsed(std::string_view text, std::string_view threshold) {
  std::string out;
  write_newick(collapse_weak_edges(parse_trees(text, {.keep_notes = true}),
                                   {SupportThreshold::parse(threshold)}),
               [&](std::string_view piece) { out += piece; });
  return out;
}

TEST(Support, EveryStyleCollapsesOnOneScale) {
  for (const char* const threshold : {"96", "96%", "0.96"}) {
    const TreeSet trees = collapse_weak_edges(fixture({"support_values.nwk"}, {.keep_notes = true}),
                                              {SupportThreshold::parse(threshold)});
    std::vector<std::size_t> splits;
    for (const Tree& tree : trees.trees()) splits.push_back(tree.nodes().size() - 6);
    EXPECT_THAT(splits, ElementsAre(1, 1, 2, 1, 2));
  }
  for (const char* const note :
       {"[&posterior=0.5]", "[&prob=5e-1,prob_stddev=1]", "[&&NHX:S=1:B=50]", "'[pp1=0.5;q1=1]'"}) {
    EXPECT_EQ(collapsed(std::string("((a,b)") + note + ",c,d);", "70"), "(a,b,c,d);\n") << note;
  }
}

TEST(Support, TheThresholdItselfStaysAndLengthsAreNotInvented) {
  EXPECT_EQ(collapsed("(((a:1,b:2)69:3,c:4)70:5,d:6,e:7);", "0.7"),
            "((a:1,b:2,c:4)70:5,d:6,e:7);\n");
  EXPECT_EQ(collapsed("((a,b)1,c,(d,e)90);((a,b)1,c,(d,e)0);", "10"),
            "(a,b,c,(d,e)90);\n(a,b,c,d,e);\n");
}

TEST(Support, TheTwoRootEdgesAreOneSplit) {
  EXPECT_EQ(collapsed("((a,b)10,(c,d));", "50"), "[&R] (a,b,c,d);\n");
  EXPECT_EQ(collapsed("(a:1,(b:1,c:1)10:2);", "50"), "[&R] (a:3,b:1,c:1);\n");
}

TEST(Support, WhatCannotBeMeantIsRefused) {
  EXPECT_THAT(error_of([] { collapsed("((a,b),c,d);", "50"); }), HasSubstr("no support values"));
  EXPECT_THAT(error_of([] { collapsed("((a,b)90,c,d);", "1"); }), HasSubstr("write 1% or 100%"));
  EXPECT_THAT(error_of([] { collapsed("((a,b)900,c,d);", "50"); }),
              HasSubstr("tree 1 has the support 900"));
  EXPECT_THAT(error_of([] { collapsed("((a,b)90,c,d);", "high"); }), HasSubstr("such as 70"));
}

TEST(Taxa, SlipsAreAlikeButSerialNumbersAreNot) {
  EXPECT_TRUE(spelled_alike("Homo_sapiens", "homo sapiens"));
  EXPECT_TRUE(spelled_alike("Homo_sapiens", "Homo_sapeins"));
  EXPECT_TRUE(spelled_alike("Gorilla", "Gorila"));
  EXPECT_FALSE(spelled_alike("sample_11", "sample_12"));
  EXPECT_FALSE(spelled_alike("Rat", "Cat"));
}

}  // namespace
}  // namespace treeatlas::test::tree_test
