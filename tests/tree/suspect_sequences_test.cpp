#include "tree/suspect_sequences.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "naive/sequences.hpp"
#include "support/trees.hpp"
#include "tree/least_length.hpp"
#include "tree/taxon_departures.hpp"

namespace treeatlas::test::suspect_sequences_test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr std::string_view kUsualGene =
    "((((a:1,b:1):1,(c:1,d:2):1):1,((e:1,f:1):1,(g:1,h:1):1):1):1,out:30,"
    "(((i:1,j:1):1,(k:1,l:1):1):1,((m:1,n:1):1,(o:2,p:1):1):1):1);";

/// The usual gene, with each of these texts in place of the one before it.
std::string gene_with(std::initializer_list<std::pair<std::string_view, std::string_view>> edits) {
  std::string text(kUsualGene);
  for (const auto& [from, to] : edits) text.replace(text.find(from), from.size(), to);
  return text;
}

TreeSet usual_genes_and(const std::string& last) {
  std::string text;
  for (int i = 0; i < 19; ++i) text += kUsualGene;
  return parse_trees(text + last);
}

std::vector<std::string> suspects_in(const TreeSet& trees, const Context& context = {}) {
  std::vector<std::string> found;
  for (const SuspectSequence& suspect : find_suspect_sequences(trees, context).suspects) {
    found.push_back(fmt::format("{} {}{}{}", suspect.tree + 1, trees.taxa().name(suspect.taxon),
                                suspect.is_misplaced() ? " misplaced" : "",
                                suspect.is_overlong() ? " overlong" : ""));
  }
  return found;
}

TEST(LandmarkPaths, MatchWalksThroughTheTree) {
  for (const std::size_t leaves : {4, 9, 90}) {
    const TreeSet trees =
        random_trees(4, leaves, leaves, {.polytomy = 0.3, .missing = leaves > 4 ? 0.1 : 0});
    const std::vector<TaxonId> landmarks = choose_landmark_taxa(trees);
    LandmarkPaths paths(landmarks, leaves);
    for (const Tree& tree : trees.trees()) {
      paths.assign(tree, true);
      ASSERT_EQ(paths.taxa().size(), tree.leaf_count());
      for (std::size_t row = 0; row < paths.rows(); row += 1 + leaves / 10) {
        for (std::size_t leaf = 0; leaf < tree.leaf_count(); ++leaf) {
          if (leaf == paths.leaf_of_row(row)) continue;
          const naive::LeafPath path =
              naive::leaf_path(tree, landmarks[paths.landmark(row)], paths.taxa()[leaf]);
          EXPECT_EQ(paths.edges(row)[leaf], path.edges);
          EXPECT_EQ(paths.most_edges(row)[leaf], path.most_edges);
          EXPECT_NEAR(paths.lengths(row)[leaf], path.length, 1e-9);
        }
      }
    }
  }
}

TEST(TaxonDepartures, MatchTheDefinitionWithPolytomiesAndMissingTaxa) {
  const TreeSet trees = random_trees(6, 12, 1, {.polytomy = 0.2, .missing = 0.1});
  const UsualPaths usual(trees, true, {});
  TaxonDepartures departures(usual);
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    departures.assign(trees[tree]);
    for (std::size_t leaf = 0; leaf < trees[tree].leaf_count(); ++leaf) {
      EXPECT_NEAR(departures.displacement(leaf),
                  naive::displacement(trees, tree, departures.paths().taxa()[leaf]), 1e-4);
    }
  }
}

TEST(SuspectSequences, AreTheTwoThatWereSwappedAndNotTheirNeighbours) {
  const TreeSet trees =
      usual_genes_and(gene_with({{"(a:", "(M:"}, {"(m:", "(a:"}, {"(M:", "(m:"}}));
  EXPECT_THAT(suspects_in(trees), UnorderedElementsAre("20 a misplaced", "20 m misplaced"));
  for (const SuspectSequence& suspect : find_suspect_sequences(trees, {}).suspects)
    EXPECT_EQ(trees.taxa().name(suspect.beside),
              trees.taxa().name(suspect.taxon) == "a" ? "n" : "b");
}

TEST(SuspectSequences, IncludeAnOverlongBranchButNotTheOutgroupOrAFastGene) {
  EXPECT_THAT(suspects_in(usual_genes_and(gene_with({{"c:1", "c:600"}}))),
              ElementsAre("20 c overlong"));
  EXPECT_THAT(suspects_in(usual_genes_and(gene_with({{"f:1):1", "f:1):600"}}))),
              UnorderedElementsAre("20 e overlong", "20 f overlong"));
  std::string fast(kUsualGene);
  for (std::size_t at = 0; (at = fast.find_first_of(",)", at)) != std::string::npos; at += 3)
    fast.insert(at, "00");
  EXPECT_THAT(suspects_in(usual_genes_and(fast)), IsEmpty());
}

TEST(SuspectSequences, ExcludeAnExchangeOfNeighboursAndAnUnresolvedOrPartialTree) {
  EXPECT_THAT(suspects_in(usual_genes_and(gene_with({{"b:1):1,(c:", "c:1):1,(b:"}}))), IsEmpty());
  EXPECT_THAT(suspects_in(usual_genes_and("(a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,out);")), IsEmpty());
  EXPECT_THAT(suspects_in(usual_genes_and("(((a,c),e),out,((i,k),(m,o)));")), IsEmpty());
}

TEST(SuspectSequences, CountThoseThatCannotBeJudged) {
  const SequenceSearch search =
      find_suspect_sequences(usual_genes_and(gene_with({{"a:1", "rare:600"}}) + "(a,b,c);"), {});
  EXPECT_THAT(search.suspects, IsEmpty());
  EXPECT_EQ(search.judged, 20U * 17 - 1);
  EXPECT_EQ(search.unjudged, 4U);
}

TEST(SuspectSequences, DoNotDependOnThreadsOrOnTheOrderOfChildren) {
  const TreeSet trees = similar_trees(70, 100, 1, 5);
  RandomStream random(1, 0);
  const TreeSet shuffled =
      transformed(trees, [&](const Tree& tree) { return with_children_shuffled(tree, random); });
  const std::vector<std::string> found = suspects_in(trees, {.threads = 1});
  EXPECT_GT(found.size(), 10U);
  EXPECT_EQ(suspects_in(shuffled, {.threads = 3}), found);
}

TEST(LeastLength, IsAPileOfEdgesFarBelowTheRest) {
  const auto of_edges = [](std::initializer_list<double> lengths) {
    std::string text;
    for (const double length : lengths) text += fmt::format("((a:1,b:2):{},c:1,d:1);", length);
    return find_least_length(parse_trees(text));
  };
  const auto least = of_edges({1.0000005e-6, 2.4e-6, 0.001, 0.02, 0});
  EXPECT_EQ(least.value_or(LeastLength{}).limit, 5e-6);
  EXPECT_EQ(least.value_or(LeastLength{}).share, 0.5);
  EXPECT_FALSE(of_edges({1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3}));
  EXPECT_FALSE(of_edges({1e-6, 1e-6, 2e-6}));
}

}  // namespace
}  // namespace treeatlas::test::suspect_sequences_test
