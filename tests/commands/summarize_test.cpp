#include "treeatlas/analysis/summarize.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "naive/splits.hpp"
#include "support/trees.hpp"
#include "tree/annotated_tree.hpp"
#include "tree/consensus.hpp"
#include "tree/hipstr.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::test::summarize_test {
namespace {

using naive::Side;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Side> splits_of(const Tree& tree, bool rooted) {
  return naive::edges_of(tree, tree.taxa(), rooted).splits();
}

std::map<Side, double> frequencies(const TreeSet& trees, bool rooted) {
  std::map<Side, double> found;
  for (const Tree& tree : trees.trees()) {
    for (const Side& side : splits_of(tree, rooted))
      found[side] += 1.0 / static_cast<double>(trees.size());
  }
  return found;
}

double log_product(const Tree& tree, const std::map<Side, double>& known, bool rooted) {
  double sum = 0;
  for (const Side& side : splits_of(tree, rooted)) sum += std::log(known.at(side));
  return sum;
}

bool holds(const Side& outer, const Side& inner) {
  return std::ranges::equal(outer, inner, std::greater_equal());
}

bool are_compatible(const Side& a, const Side& b) {
  return holds(a, b) || holds(b, a) ||
         std::ranges::equal(a, b, [](bool x, bool y) { return !(x && y); });
}

/// Each clade, the top one too, with the largest clades inside it.
std::set<std::pair<Side, std::set<Side>>> forks_of(const Tree& tree, bool rooted) {
  std::vector<Side> clades = splits_of(tree, rooted);
  clades.emplace_back(tree.leaf_count() + (rooted ? 1 : 0), true);
  std::set<std::pair<Side, std::set<Side>>> forks;
  for (const Side& clade : clades) {
    std::set<Side> children;
    for (const Side& child : clades) {
      const auto between = [&](const Side& middle) {
        return holds(clade, middle) && holds(middle, child);
      };
      if (std::ranges::count_if(clades, between) == 2) children.insert(child);
    }
    forks.emplace(clade, children);
  }
  return forks;
}

std::string nexus_of(const TreeSet& trees) {
  std::string text;
  write_nexus(trees, [&](std::string_view part) { text += part; });
  return text;
}

std::string newick_of(std::string_view text, const SummaryOptions& options = {}) {
  const TreeSet trees = plain_trees(summarize(parse_trees(text), options));
  return to_newick(trees[0], trees.taxa());
}

TEST(SummaryTrees, MccAndHipstrMatchExhaustiveSearch) {
  const TreeSet every = all_rooted_trees(5);
  std::size_t improved = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const bool rooted = seed % 4 != 0;
    const TreeSet trees = random_trees(12, 5, seed, {.polytomy = seed % 3 == 0 ? 0.1 : 0});
    const std::map<Side, double> known = frequencies(trees, rooted);
    std::set<std::pair<Side, std::set<Side>>> seen;
    double best_sampled = -1e9;
    for (const Tree& tree : trees.trees()) {
      seen.merge(forks_of(tree, rooted));
      best_sampled = std::max(best_sampled, log_product(tree, known, rooted));
    }
    double best = -1e9;
    for (const Tree& tree : every.trees()) {
      if (std::ranges::includes(seen, forks_of(tree, rooted)))
        best = std::max(best, log_product(tree, known, rooted));
    }
    improved += best > best_sampled + 1e-6 ? 1 : 0;
    for (const auto& [method, expected] :
         {std::pair(SummaryMethod::kMcc, best_sampled), {SummaryMethod::kHipstr, best}}) {
      const Summary found =
          summarize(trees, {.method = method, .unrooted = !rooted, .pooled = true});
      EXPECT_NEAR(found.log_credibility, expected, 1e-8) << seed;
      EXPECT_NEAR(log_product(found.tree[0], known, rooted), expected, 1e-8) << seed;
    }
  }
  EXPECT_GT(improved, 0U);
}

TEST(SummaryTrees, GreedyLeavesOutOnlyWhatConflictsWithASplitAsCommon) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const bool rooted = seed % 2 == 0;
    const TreeSet trees = similar_trees(15, 12, 4, seed, {.polytomy = 0.1});
    const std::map<Side, double> known = frequencies(trees, rooted);
    const CladeStream stream(trees, trees, rooted, {});
    const std::vector<Side> kept = splits_of(consensus(stream, count_clades(stream), 0), rooted);
    for (const auto& entry : known) {
      const bool is_beaten = std::ranges::any_of(kept, [&](const Side& other) {
        return known.at(other) >= entry.second && !are_compatible(entry.first, other);
      });
      EXPECT_EQ(std::ranges::count(kept, entry.first), is_beaten ? 0 : 1);
    }
  }
}

TEST(SummaryTrees, StayExactWithTooManyCladesToHold) {
  const TreeSet trees = similar_trees(80, 20, 4, 1);
  const CladeStream stream(trees, trees, true, {});
  const CladeCounts all = count_clades(stream, {.find_best = true});
  const CladeCounts few = count_clades(stream, {.find_best = true, .most_clades = 50});
  ASSERT_GT(few.floor, 0);
  EXPECT_EQ(few.distinct, frequencies(trees, true).size());
  EXPECT_EQ(few.best_credibility, all.best_credibility);
  EXPECT_EQ(few.best->names(), all.best->names());
  EXPECT_EQ(to_newick(consensus(stream, few, 0.5), trees.taxa()),
            to_newick(consensus(stream, all, 0.5), trees.taxa()));
  for (const Hipstr& found : {hipstr(stream, few), hipstr(stream, all, {.most_forks = 5})}) {
    EXPECT_FALSE(found.is_exact);
    EXPECT_GE(found.credibility, all.best_credibility);
  }
}

TEST(SummaryTrees, CommonAncestorHeightsMatchTheDefinitionInAnyMemory) {
  const TreeSet trees = similar_trees(20, 10, 3, 2);
  const auto leaves_below = [](const Tree& tree) {
    std::vector<Side> below(tree.nodes().size(), Side(tree.leaf_count()));
    for (Index leaf = 0; leaf < below.size(); ++leaf) {
      for (Index at = leaf; tree.nodes()[leaf].is_leaf() && at != kNone;
           at = tree.nodes()[at].parent)
        below[at][tree.nodes()[leaf].taxon] = true;
    }
    return below;
  };
  const CladeStream stream(trees, trees, true, {});
  const auto nodes =
      summarize_nodes(trees[0], stream, survey_of(trees), {.dated = true, .memory = 400});
  std::vector<double> heights;
  for (Index node = 0; node < nodes.size(); ++node) {
    const Side clade = leaves_below(trees[0])[node];
    double sum = 0;
    std::vector<double> own;
    std::vector<double> all;
    for (const Tree& tree : trees.trees()) {
      find_heights(tree, heights);
      const std::vector<Side> below = leaves_below(tree);
      Index ancestor = 0;
      while (!holds(below[ancestor], clade)) ++ancestor;
      sum += heights[ancestor];
      all.push_back(heights[ancestor]);
      if (below[ancestor] == clade) own.push_back(heights[ancestor]);
    }
    EXPECT_NEAR(nodes[node].ancestor_height.mean, sum / 20, 1e-12);
    EXPECT_EQ(nodes[node].ancestor_height.hpd, spread_of(all).hpd);
    EXPECT_EQ(nodes[node].frequency, static_cast<double>(own.size()) / 20);
    EXPECT_EQ(nodes[node].height.median, spread_of(own).median);
  }
}

TEST(SummaryTrees, SpreadHasTheShortestIntervalAndCountsWeights) {
  std::vector<double> values{-100};
  for (int i = 17; i >= -1; --i) values.push_back(i);
  EXPECT_THAT(spread_of(values).hpd, ElementsAre(-1, 17));
  EXPECT_THAT(spread_of(values).range, ElementsAre(-100, 17));
  EXPECT_EQ(spread_of(values).median, 7.5);
  const Spread weighted = spread_of(std::vector{9.0, 1.0, 2.0}, std::vector{4.0, 60.0, 36.0});
  EXPECT_EQ(weighted.median, 1);
  EXPECT_THAT(weighted.hpd, ElementsAre(1, 2));
  EXPECT_DOUBLE_EQ(weighted.mean, 1.68);
}

TEST(SummaryTrees, NeverHaveANegativeBranch) {
  // Where A and B pair, they are older than the median of A, B and C.
  const std::string text =
      "[&W 3] (((A:8,B:8):1,C:9):1,D:10); [&W 2] (((A:1,C:1):1,B:2):8,D:10); [&W 2] "
      "(((B:1,C:1):1,A:2):8,D:10);";
  const SummaryOptions median{.method = SummaryMethod::kMcc, .heights = Heights::kMedian};
  EXPECT_EQ(newick_of(text, median), "(((A:8,B:8)0.4286:0,C:8)1:2,D:10);");
  EXPECT_THAT(summarize(parse_trees(text), median).caveats,
              ElementsAre(HasSubstr("1 branch would be negative")));
  EXPECT_THAT(summarize(parse_trees(text), {SummaryMethod::kMcc}).caveats, ElementsAre());
  EXPECT_EQ(newick_of(text, {.method = SummaryMethod::kMcc, .heights = Heights::kKeep}),
            "(((A:8,B:8)0.4286:1,C:9)1:1,D:10);");
}

TEST(SummaryTrees, UnrootedTreesGetMedianLengthsWhereverTheirRootsAre) {
  const std::string text =
      "[&U] ((A:1,B:1):1,(C:1,D:1):2); (A:2,B:1,(C:1,D:1):9); [&U] (A:1,(B:1,(C:1,D:1):1):4);";
  EXPECT_EQ(newick_of(text), "(C:1,D:1,(A:2,B:1)1:3);");
  EXPECT_EQ(newick_of(text, {SummaryMethod::kMcc}), "((A:2,B:1)1:3,C:1,D:1);");
}

TEST(SummaryTrees, SummariseNumericAnnotations) {
  const TreeSet trees =
      parse_trees("(A[&at={1,5},host=\"x\"]:[&rate=1]1,B:1); (B:1,A[&at={3,7}]:[&rate=4]1);",
                  {.keep_notes = true});
  const std::string nexus = nexus_of(summarize(trees).tree);
  for (const char* part : {"rate=2.5,", "rate_95%_HPD={1,4}", "at1_median=2,", "at2_range={5,7}"})
    EXPECT_THAT(nexus, HasSubstr(part));
  EXPECT_THAT(nexus, HasSubstr("host=\"x\",host.prob=1,"));
}

TEST(SummaryTrees, AreTheSameFromATemporaryFile) {
  const std::string path = testing::TempDir() + "treeatlas_stream_test.nex";
  {
    std::ofstream file(path);
    file << "#NEXUS\nbegin trees;\n";
    for (int i = 0; i < 60; ++i) {
      file << fmt::format("tree gen.{} = (A[&r={}]:1,B:{},({}:1,({}:1,E:2){}:1)90:1);\n", i % 30, i,
                          i, i < 30 ? 'C' : 'D', i < 30 ? 'D' : 'C', 40 + i);
    }
  }
  const TreeInput input{.paths = {path},
                        .read = {.burnin = {Burnin::Unit::kCustomary}, .thin = 2},
                        .collapse_support = SupportThreshold{0.5},
                        .outgroup = {"A"}};
  const TreeStream stream = load_stream(input, 2000);
  const TreeSet whole = load_trees(input);
  std::filesystem::remove(path);
  std::size_t batches = 0;
  stream.for_each([&](const TreeSet&) { ++batches; });
  EXPECT_GT(batches, 5U);
  EXPECT_EQ(nexus_of(stream.collect()), nexus_of(whole));
  for (const SummaryMethod method :
       {SummaryMethod::kConsensus, SummaryMethod::kMcc, SummaryMethod::kHipstr}) {
    const Summary found = summarize(stream, {method}, {}, input.outgroup);
    EXPECT_EQ(found.modes.size(), 2U);
    EXPECT_EQ(nexus_of(found.tree),
              nexus_of(summarize(whole, {method}, {.threads = 1}, input.outgroup).tree));
  }
}

TEST(SummaryTrees, EachClusterGetsATree) {
  TreeSet trees = similar_trees(45, 40, 1, 1);
  EXPECT_THAT(summarize(trees).modes, testing::IsEmpty());
  const TreeSet others = similar_trees(30, 40, 1, 2);
  for (const Tree& tree : others.trees()) trees.add(tree);
  const Summary found = summarize(trees);
  ASSERT_EQ(found.modes.size(), 2U);
  EXPECT_EQ(found.modes[1].trees, 30U);
  EXPECT_EQ(splits_of(found.tree[2], false), splits_of(consensus(others), false));
}

}  // namespace
}  // namespace treeatlas::test::summarize_test
