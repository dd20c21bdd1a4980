#include "commands/rogues/rogues.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "naive/rogues.hpp"
#include "structure/rogue_naming.hpp"
#include "structure/rogue_scope.hpp"
#include "support/pictures.hpp"
#include "support/trees.hpp"
#include "tree/consensus.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view kFourPlacesOfX =
    "((a,x),(b,(c,(d,(e,f)))));  (a,((b,x),(c,(d,(e,f)))));"
    "(a,(b,(c,((d,x),(e,f)))));  (a,(b,(c,(d,(e,(f,x))))));";

/// A ladder of the taxa a to l, with the `guest` beside each of the `hosts` in turn.
std::string ladders_with_guest(std::string_view guest, std::string_view hosts, int rounds) {
  std::string text;
  for (int round = 0; round < rounds; ++round) {
    for (const char host : hosts) {
      for (const char c : std::string_view("(a,(b,(c,(d,(e,(f,(g,(h,(i,(j,(k,l)))))))))));\n"))
        text += c == host ? fmt::format("({},{})", c, guest) : std::string(1, c);
    }
  }
  return text;
}

std::vector<std::string> dropped_names(const TreeSet& trees, const RogueSearch& search) {
  return pick(trees.taxa().names(), search.dropped());
}

/// Similar trees with polytomies and unequal weights.
TreeSet weighted_draw(std::uint64_t seed) {
  const TreeSet plain = test::similar_trees(5 + seed % 9, 7 + seed % 10, 1 + seed % 3, seed,
                                            {.polytomy = seed % 4 == 0 ? 0.2 : 0});
  TreeSet trees = plain.empty_copy();
  RandomStream random(seed, 1);
  for (const Tree& tree : plain.trees())
    trees.add(tree, {.weight = seed % 2 == 0 ? 1 : 0.1 + random.uniform()});
  return trees;
}

/// Each step gains what pruning the trees gains, and no single taxon would have gained more.
void expect_search_matches_pruning(const TreeSet& trees, RogueScore score, bool rooted,
                                   const RogueSearch& search) {
  std::vector<TaxonId> kept = trees[0].taxa();
  double now = naive::consensus_score(trees, kept, score, rooted);
  EXPECT_NEAR(search.before.score, now, 1e-7);
  for (std::size_t step = 0; step <= search.steps.size(); ++step) {
    const double gain = step < search.steps.size() ? search.steps[step].gain : 0;
    for (const TaxonId taxon : kept) {
      std::vector<TaxonId> fewer = kept;
      std::erase(fewer, taxon);
      EXPECT_LE(naive::consensus_score(trees, fewer, score, rooted), now + gain + 1e-7);
    }
    if (step == search.steps.size()) break;
    EXPECT_GT(gain, 0);
    for (const TaxonId taxon : search.steps[step].taxa) std::erase(kept, taxon);
    now += gain;
    EXPECT_NEAR(naive::consensus_score(trees, kept, score, rooted), now, 1e-7);
  }
}

TEST(RogueSearch, ScoresTheSmallExample) {
  const TreeSet trees = parse_trees(kFourPlacesOfX);
  const RogueSearch spic = search_rogues(trees, {}, {});
  EXPECT_THAT(dropped_names(trees, spic), ElementsAre("x"));
  EXPECT_NEAR(spic.before.score, 1.6086, 5e-5);
  EXPECT_NEAR(spic.after().score, 9.1590, 5e-5);
  // Two trees each break ab and def, and one breaks ef.
  EXPECT_DOUBLE_EQ(spic.steps[0].broken, 1.25);
  EXPECT_EQ(spic.before.branches, 1U);
  EXPECT_EQ(spic.after().branches, 3U);
  const RogueSearch rbic = search_rogues(trees, {.score = RogueScore::kRbic}, {});
  EXPECT_THAT(dropped_names(trees, rbic), ElementsAre("x"));
  EXPECT_DOUBLE_EQ(rbic.before.score, 0.1875);
  EXPECT_DOUBLE_EQ(rbic.after().score, 0.75);
}

TEST(RogueSearch, MatchesPruningAndCountingAgain) {
  std::size_t steps = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const TreeSet trees = weighted_draw(seed);
    for (const bool rooted : {false, true}) {
      for (const RogueScore score : {RogueScore::kSpic, RogueScore::kRbic}) {
        SCOPED_TRACE(fmt::format("seed {}, rooted {}, {}", seed, rooted, name_of(score)));
        const RogueSearch search = search_rogues(trees, {score, rooted}, {});
        expect_search_matches_pruning(trees, score, rooted, search);
        steps += search.steps.size();
      }
    }
  }
  EXPECT_GT(steps, 50U);
}

TEST(RogueSearch, DropsACladeThatNoSingleTaxonWouldShow) {
  // The second clade holds the last name, from which unrooted trees hang.
  for (const std::string_view clade : {"(A,(B,C))", "(x,(y,z))", "((x,y),z)"}) {
    const TreeSet trees = parse_trees(ladders_with_guest(clade, "acfhl", 1));
    for (const bool rooted : {false, true}) {
      for (const RogueScore score : {RogueScore::kSpic, RogueScore::kRbic}) {
        const RogueSearch search = search_rogues(trees, {score, rooted}, {});
        ASSERT_EQ(search.steps.size(), 1U) << clade;
        EXPECT_EQ(search.steps[0].taxa.size(), 3U);
        expect_search_matches_pruning(trees, score, rooted, search);
      }
    }
  }
}

TEST(RogueSearch, ReachesRogueNaRoksScoreOnTheRaxmlBootstraps) {
  const auto path = test::public_data("sets/raxml_150taxa.bs");
  if (!path) GTEST_SKIP() << "the public data are not beside the checkout";
  const TreeSet trees = read_trees(std::vector{*path});
  const RogueSearch search = search_rogues(trees, {.score = RogueScore::kRbic}, {});
  EXPECT_NEAR(search.before.score, 0.570381, 5e-7);
  EXPECT_GE(search.after().score, 0.617252 - 5e-7);
  EXPECT_EQ(dropped_names(trees, search)[0], "Species172");
  EXPECT_EQ(dropped_names(trees, search)[1], "Species099");
}

TEST(RogueSearch, EndsWithTheConsensusOfThePrunedTrees) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const TreeSet trees = weighted_draw(seed);
    const bool rooted = seed % 3 == 0;
    const RogueSearch search = search_rogues(
        trees, {.score = RogueScore::kRbic, .rooted = rooted, .wants_consensus = true}, {});
    TreeSet both = trees.empty_copy();
    both.add(search.consensus.value_or(trees[0]));
    both.add(consensus(without_taxa(trees, search.dropped()), {.rooted = rooted}));
    EXPECT_EQ(distinct_topologies(both, rooted).first_tree.size(), 1U) << "seed " << seed;
  }
}

RoguePlaces places_of(const TreeSet& trees, const std::vector<TaxonId>& rogues, bool rooted) {
  return place_rogues(trees, rogues, consensus(without_taxa(trees, rogues), {.rooted = rooted}),
                      {});
}

TEST(RoguePlaces, EdgesMatchTheDefinitionAndSharesAddUpToOne) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const TreeSet trees = weighted_draw(seed);
    const bool rooted = seed % 3 == 0;
    const std::vector<TaxonId> rogues{static_cast<TaxonId>(trees.taxa().size() - 1), 2};
    const RoguePlaces placed = places_of(trees, rogues, rooted);
    const std::span<const Node> nodes = placed.consensus.nodes();
    std::vector<std::set<TaxonId>> below(nodes.size());
    for (Index node = 0; node < placed.consensus.root(); ++node) {
      if (nodes[node].is_leaf()) below[node] = {nodes[node].taxon};
      below[nodes[node].parent].insert(below[node].begin(), below[node].end());
    }
    for (std::size_t i = 0; i < rogues.size(); ++i) {
      auto expected = naive::edges_joined(trees, placed.consensus.taxa(), rogues[i], rooted);
      std::vector<double> on_edge(nodes.size());
      double total = 0;
      for (const RoguePlace& place : placed.of_rogue[i]) {
        total += place.share;
        if (place.on_edge) on_edge[place.node] = place.share;
      }
      EXPECT_NEAR(total, 1, 1e-12);
      for (Index node = 0; node < nodes.size() - (rooted ? 0 : 1); ++node)
        EXPECT_NEAR(on_edge[node], expected[below[node]], 1e-12) << "seed " << seed;
    }
  }
}

TEST(RoguePlaces, ATreeThatLacksASplitFitsTheNodesAtBothItsEnds) {
  const TreeSet trees =
      parse_trees("(x,(((a,b),c),d)); ((((a,b),c),x),d); (((a,b,x),c),d); ((((a,c),x),b),d);");
  const RoguePlaces placed = places_of(trees, {*trees.taxa().find("x")}, true);
  const std::vector<Index> sizes = clade_sizes(placed.consensus);
  std::map<std::pair<Index, bool>, double> by_size;
  for (const RoguePlace& at : placed.of_rogue[0]) by_size[{sizes[at.node], at.on_edge}] = at.share;
  const std::map<std::pair<Index, bool>, double> expected{
      {{4, true}, 0.25}, {{3, true}, 0.25}, {{2, false}, 0.375}, {{3, false}, 0.125}};
  EXPECT_EQ(by_size, expected);
}

TEST(RogueNaming, NamesAWanderer) {
  const TreeSet trees = parse_trees(ladders_with_guest("x", "abcdefghijkl", 5));
  EXPECT_EQ(rogue_sentence(name_rogues(trees, false, false, {})),
            "x has no settled place: without it, the majority consensus gains 1 branch.");
  EXPECT_THAT(name_rogues(trees, true, true, {}).taxa, ElementsAre("x"));
}

TEST(RogueNaming, NamesNoTaxonWithTwoPlacesOrASmallRangeOrFewTrees) {
  for (const std::string& text :
       {ladders_with_guest("x", "al", 50), ladders_with_guest("x", "fg", 50),
        ladders_with_guest("x", "efgal", 1)}) {
    const NamedRogues named = name_rogues(parse_trees(text), false, false, {});
    EXPECT_THAT(named.taxa, IsEmpty());
    EXPECT_EQ(rogue_sentence(named), "");
  }
}

TEST(RogueNaming, LeavesATaxonWithTwoRegionsToTheCamps) {
  const TreeSet trees = parse_trees(ladders_with_guest("x", "abcjkl", 20));
  EXPECT_THAT(name_rogues(trees, false, false, {}).taxa, ElementsAre("x"));
  EXPECT_THAT(name_rogues(trees, false, true, {}).taxa, IsEmpty());
}

TEST(RogueNaming, SamplesALargeSetByWeightAndSaysSo) {
  const TreeSet wandering = parse_trees(ladders_with_guest("x", "abcdefghijkl", 1));
  TreeSet trees = wandering.empty_copy();
  for (int i = 0; i < 5000; ++i) trees.add(wandering[0], {.weight = 1e-6});
  for (const Tree& tree : wandering.trees()) trees.add(tree);
  const NamedRogues named = name_rogues(trees, false, false, {});
  EXPECT_THAT(named.taxa, ElementsAre("x"));
  EXPECT_THAT(rogue_sentence(named), HasSubstr("(judged on 2000 trees and 13 taxa)"));
}

TEST(RogueCommand, TellsWhereTheRogueGoes) {
  const RogueAnalysis result = analyse_rogues(parse_trees(kFourPlacesOfX), {}, {});
  const std::vector<std::string> lines = verdict(result);
  EXPECT_EQ(lines[0],
            "Without x, the majority consensus gains 2 branches. Its information (SPIC) rises from "
            "1.6 to 9.2 bits.");
  EXPECT_EQ(
      lines[1],
      "x is beside a in 25% of the trees, beside b in 25%, and in 2 other places in the rest.");
  EXPECT_THAT(lines.back(), HasSubstr("Not looked at"));
  const std::vector<NamedTable> found = tables(result);
  EXPECT_EQ(found[0].table.rows(), 1U);
  EXPECT_THAT(std::get<Table::Texts>(found[1].table.columns()[3].cells),
              ElementsAre("a", "b", "d", "f"));
  EXPECT_EQ(to_newick(cleaned_consensus(result)[0], result.trees.taxa()),
            "(c,(a,b)1,(d,(e,f)1)1);");
  const TreeSet cleaned = cleaned_trees(result);
  ASSERT_EQ(cleaned.size(), 4U);
  EXPECT_EQ(to_newick(cleaned[3], cleaned.taxa()), "(a,(b,(c,(d,(e,f)))));");
}

TEST(RogueCommand, IgnoresHowTheTreesAreWritten) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const TreeSet trees = weighted_draw(seed);
    RandomStream random(seed, 2);
    std::string text;
    for (std::size_t i = 0; i < trees.size(); ++i) {
      text += to_newick(test::with_children_shuffled(trees[i], random), trees.taxa(),
                        trees.info(i).weight);
    }
    const RogueOptions options{RogueScore::kRbic, seed % 3 == 0};
    const RogueAnalysis first = analyse_rogues(trees, options, {});
    const RogueAnalysis second = analyse_rogues(parse_trees(text), options, {});
    EXPECT_EQ(verdict(first), verdict(second));
    EXPECT_EQ(to_svg(rogue_figure(first)), to_svg(rogue_figure(second)));
  }
}

TEST(RogueCommand, SearchesTheTaxaThatEnoughTreesShare) {
  // Most trees lack y, which is no reason to take it for a rogue or to doubt any branch.
  const TreeSet trees = parse_trees(ladders_with_guest("x", "abcdefghijkl", 4) +
                                    ladders_with_guest("(x,y)", "adgl", 1) + "(a,b,(c,x));");
  const RogueAnalysis result = analyse_rogues(trees, {}, {});
  EXPECT_THAT(dropped_names(trees, result.search), ElementsAre("x"));
  EXPECT_NEAR(result.search.after().support, 1, 1e-12);
  EXPECT_THAT(verdict(result), Contains(HasSubstr("13 of the 14 taxa, in the 52 of the 53 trees")));
  EXPECT_EQ(cleaned_trees(result).size(), 53U);
}

TEST(RogueCommand, RefusesTreesWithNothingToScore) {
  const auto refusal = [](std::string_view text) {
    return test::error_of([&] { analyse_rogues(parse_trees(text), {}, {}); });
  };
  EXPECT_THAT(refusal("(a,b,c);"), HasSubstr("4 taxa or more"));
  EXPECT_THAT(refusal("(a,b,(c,d)); (e,f,(g,h)); (i,j,(k,l));"), HasSubstr("too few of the trees"));
  EXPECT_THAT(refusal("[&W 0] (a,b,(c,d));"), HasSubstr("weight 0"));
  EXPECT_THAT(name_rogues(parse_trees("(a,b,c);"), false, false, {}).taxa, IsEmpty());
}

TEST(RogueFigure, MarksEachPlaceAndBoundsItsRows) {
  const Figure small = rogue_figure(analyse_rogues(parse_trees(kFourPlacesOfX), {}, {}));
  EXPECT_EQ(test::layer(*small.picture, "tip-labels").size(), 6U);
  EXPECT_THAT(test::texts_in(*small.picture, "legend"), Contains("x"));
  const std::vector<Canvas::Shape> spots = test::layer(*small.picture, "spots");
  EXPECT_EQ(spots.size(), 4U);
  for (const Canvas::Shape& spot : spots) EXPECT_EQ(spot.size, 7.5);
  const Figure large = rogue_figure(analyse_rogues(test::similar_trees(5, 600, 9, 1), {}, {}));
  EXPECT_GT(test::layer(*large.picture, "tip-labels").size(), 10U);
  EXPECT_LE(test::layer(*large.picture, "tip-labels").size(), 130U);
}

}  // namespace
}  // namespace treeatlas
