#include "tree/branch_tally.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "naive/branch_support.hpp"
#include "naive/splits.hpp"
#include "support/trees.hpp"
#include "tree/rooting.hpp"
#include "tree/tree_measures.hpp"

namespace treeatlas::test::branch_tally_test {
namespace {

using ::testing::DoubleNear;
using ::testing::NanSensitiveDoubleNear;
using ::testing::Pointwise;
using Group = std::vector<TaxonId>;

Group both(Group one, const Group& other) {
  one.append_range(other);
  return one;
}

std::array<Group, 4> groups_of(const ReferenceBranches& reference, const ReferenceBranch& branch) {
  std::array<Group, 4> groups;
  for (std::size_t i = 0; i < 4; ++i) groups[i] = reference.taxa_of((*branch.groups)[i]);
  return groups;
}

Stance stance_among_four(const Tree& tree, const std::array<Group, 4>& groups) {
  const auto& [a, b, c, d] = groups;
  const std::array on{naive::on_split(tree, both(a, b), both(c, d)),
                      naive::on_split(tree, both(a, c), both(b, d)),
                      naive::on_split(tree, both(b, c), both(a, d))};
  for (std::uint8_t k = 0; k < 3; ++k) {
    if (on[k].has) return Stance{k};
  }
  return std::ranges::all_of(on, &naive::OnSplit::contradicts) ? Stance::kOther
                                                               : Stance::kUnresolved;
}

/// Checks one branch against the definitions, and adds the stances that the trees take to `seen`.
void check_branch(const ReferenceBranches& reference, const TreeSet& trees,
                  const BranchTallies& found, Index number, std::set<Stance>& seen) {
  const ReferenceBranch& branch = reference.branches[number];
  BranchTally expected;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const naive::OnSplit on = naive::on_split(trees[i], reference.taxa_of(branch.below),
                                              reference.taxa_of(reference.outside(branch.below)));
    expected.informative += on.is_informative ? 1 : 0;
    expected.having += on.has ? 1 : 0;
    expected.transfer += on.transfer;
    Stance stance = Stance::kSilent;
    if (branch.groups) {
      const auto shares = naive::quartet_shares(trees[i], groups_of(reference, branch));
      if (!std::isnan(shares[0])) {
        stance = stance_among_four(trees[i], groups_of(reference, branch));
        for (std::size_t k = 0; k < 3; ++k) expected.quartets[k] += shares[k];
      }
    } else if (on.is_informative) {
      stance = on.has ? Stance::kBranch : (on.contradicts ? Stance::kOther : Stance::kUnresolved);
    }
    EXPECT_EQ(found.stance(i, number), stance);
    seen.insert(stance);
  }
  const BranchTally& tally = found.branches[number];
  EXPECT_EQ(tally.informative, expected.informative);
  EXPECT_EQ(tally.having, expected.having);
  EXPECT_NEAR(tally.transfer, expected.transfer, 1e-12);
  EXPECT_THAT(tally.quartets, Pointwise(DoubleNear(1e-12), expected.quartets));
}

TEST(BranchTally, MatchesTheDefinitions) {
  std::set<Stance> seen;
  for (std::uint64_t seed = 0; seed < 33; ++seed) {
    SCOPED_TRACE(seed);
    const Shape shape{.polytomy = seed % 2 == 0 ? 0 : 0.2, .missing = seed % 3 == 0 ? 0 : 0.15};
    const std::size_t leaves = seed < 30 ? 12 : 26;
    const TreeSet trees = joined(
        {similar_trees(5, leaves, 2, seed, shape), random_trees(3, leaves, seed + 100, shape)});
    const ReferenceBranches reference(trees[0]);
    const BranchTallies found = tally_branches(reference, trees, default_context());
    for (Index branch = 0; branch < reference.branches.size(); ++branch)
      check_branch(reference, trees, found, branch, seen);
  }
  EXPECT_EQ(seen.size(), 6U);
}

TEST(BranchTally, ListsEachSplitOfTheReferenceOnce) {
  const TreeSet all = all_rooted_trees(6);
  for (const Tree& tree : all.trees()) {
    const ReferenceBranches reference(tree);
    EXPECT_EQ(reference.branches.size(), naive::edges_of(tree, tree.taxa(), false).splits().size());
    if (tree.has_polytomy(false)) continue;
    EXPECT_TRUE(std::ranges::all_of(reference.branches, [](const ReferenceBranch& branch) {
      return branch.groups.has_value();
    }));
  }
}

TEST(BranchTally, FindsTheCommonestConflictingSplit) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const TreeSet trees = similar_trees(30, 9, 2, seed, {.polytomy = 0.1});
    const Group taxa = trees[0].taxa();
    std::map<naive::Side, double> counts;
    for (const Tree& tree : trees.trees()) {
      for (const naive::Side& side : naive::edges_of(tree, taxa, false).splits()) ++counts[side];
    }
    const ReferenceBranches reference(trees[0]);
    const BranchTallies found = tally_branches(reference, trees, default_context());
    for (const auto& [branch, tally] : std::views::zip(reference.branches, found.branches)) {
      const Group below = reference.taxa_of(branch.below);
      double most = 0;
      for (const auto& [side, count] : counts) {
        std::set<std::pair<bool, bool>> cells;
        for (const TaxonId id : taxa) cells.emplace(side[id], std::ranges::contains(below, id));
        if (cells.size() == 4) most = std::max(most, count);
      }
      EXPECT_EQ(tally.whole_conflicting, most);
      naive::Side named(taxa.size());
      for (const TaxonId id : tally.conflict) named[id] = true;
      if (named.back()) named.flip();
      EXPECT_EQ(counts[named], most);
    }
  }
}

TEST(BranchTally, GivesEachTreesDistanceOnTheTaxaThatBothHave) {
  const TreeSet trees = similar_trees(40, 12, 2, 1, {.polytomy = 0.2, .missing = 0.1});
  const BranchTallies found = tally_branches(ReferenceBranches(trees[0]), trees, default_context());
  for (std::size_t i = 0; i < trees.size(); ++i) {
    Group shared;
    std::ranges::set_intersection(trees[0].taxa(), trees[i].taxa(), std::back_inserter(shared));
    const auto one = naive::edges_of(trees[0], shared, false).splits();
    const auto other = naive::edges_of(trees[i], shared, false).splits();
    std::vector<naive::Side> differing;
    std::ranges::set_symmetric_difference(one, other, std::back_inserter(differing));
    EXPECT_DOUBLE_EQ(found.distances[i], static_cast<double>(differing.size()) /
                                             static_cast<double>(one.size() + other.size()));
  }
}

TEST(BranchTally, GivesEachTreesQuartetsAroundOneBranch) {
  const TreeSet trees = random_trees(12, 11, 3, {.polytomy = 0.2, .missing = 0.25});
  const ReferenceBranches reference(random_trees(1, 11, 4)[0]);
  for (Index branch = 0; branch < reference.branches.size(); ++branch) {
    const Matrix shares = quartets_by_tree(reference, branch, trees, default_context());
    for (std::size_t i = 0; i < trees.size(); ++i) {
      const auto expected =
          naive::quartet_shares(trees[i], groups_of(reference, reference.branches[branch]));
      for (std::size_t k = 0; k < 3; ++k)
        EXPECT_THAT(shares(i, k), NanSensitiveDoubleNear(expected[k], 1e-12));
    }
  }
}

TEST(BranchTally, AveragesTheQuartetsOverEveryChoiceOfTips) {
  // Leaves 6 to 9 are further tips of the taxa 0, 0, 1 and 4.
  const Group species{0, 1, 2, 3, 4, 5, 0, 0, 1, 4};
  const TreeSet tips = random_trees(6, 10, 5, {.polytomy = 0.15});
  const TreeSet trees =
      transformed(tips, [&](const Tree& tree) { return relabelled(tree, species); });
  const ReferenceBranches reference(random_trees(1, 6, 6)[0]);
  TreeSet cloud = trees.empty_copy();
  for (Index choice = 0; choice < 12; ++choice) {
    Group kept{kNone, kNone, 2, 3, kNone, 5, kNone, kNone, kNone, kNone};
    kept[std::array{0U, 6U, 7U}[choice % 3]] = 0;
    kept[choice / 3 % 2 == 0 ? 1 : 8] = 1;
    kept[choice / 6 == 0 ? 4 : 9] = 4;
    for (const Tree& tree : tips.trees()) cloud.add(relabelled(tree, kept));
  }
  const BranchTallies all = tally_branches(reference, cloud, default_context());
  const BranchTallies found = tally_with_several_tips(reference, trees, 200, 1, default_context());
  for (const auto& [mean, sum] : std::views::zip(found.branches, all.branches)) {
    for (std::size_t k = 0; k < 3; ++k) EXPECT_NEAR(mean.quartets[k], sum.quartets[k] / 12, 1e-12);
    // The draws leave a standard error under 0.09.
    EXPECT_NEAR(mean.having, sum.having / 12, 0.3);
    EXPECT_EQ(mean.informative, 6);
  }
}

TEST(BranchTally, TakesDeepTreesThatDifferInOneLeaf) {
  const TreeSet trees = parse_trees(ladders(600));
  const BranchTallies found = tally_branches(ReferenceBranches(trees[0]), trees, default_context());
  EXPECT_EQ(found.distances[0], 0);
  // One leaf must change sides at a branch in the middle.
  const BranchTally& middle = found.branches[300];
  EXPECT_EQ(middle.having, 1);
  EXPECT_NEAR(middle.transfer, 2 - 1.0 / 297, 1e-4);
}

/// The variance and the mean of the leaves' distances from a root so far up the edge above `node`.
std::pair<double, double> spread_from(const Tree& tree, Index node, double up) {
  const Tree rooted = root_above(tree, node);
  std::vector<Node> nodes(std::from_range, rooted.nodes());
  const auto first = std::ranges::find(nodes, rooted.root(), &Node::parent);
  Node& second = nodes[rooted.root() - 1];
  const double length = first->length + second.length;
  first->length = up * length;
  second.length = length - first->length;
  double sum = 0;
  double squares = 0;
  for (const Node& leaf : nodes) {
    double depth = 0;
    for (const Node* at = &leaf; leaf.is_leaf() && at->parent != kNone; at = &nodes[at->parent])
      depth += at->length;
    sum += depth;
    squares += depth * depth;
  }
  const auto leaves = static_cast<double>(tree.leaf_count());
  return {squares / leaves - sum * sum / leaves / leaves, sum / leaves};
}

TEST(ClockDeviation, IsThatOfTheBestRootOnAGrid) {
  const TreeSet trees = random_trees(5, 7, 1, {.polytomy = 0.2});
  for (const Tree& tree : trees.trees()) {
    std::pair<double, double> best{INFINITY, 0};
    for (Index node = 0; node < tree.root(); ++node) {
      for (int step = 0; step <= 200; ++step)
        best = std::min(best, spread_from(tree, node, step / 200.0));
    }
    EXPECT_NEAR(clock_deviation(tree), std::sqrt(best.first) / best.second, 1e-3);
  }
}

TEST(ClockDeviation, IsZeroForAClockWhereverItIsRooted) {
  const TreeSet trees = parse_trees("(a:1,b:1,(c:2,(d:2.5,e:2.5):3.5):1);(a,b,c);(a:0,b:0,c:0);");
  EXPECT_EQ(clock_deviation(trees[0]), 0);
  EXPECT_TRUE(std::isnan(clock_deviation(trees[1])));
  EXPECT_TRUE(std::isnan(clock_deviation(trees[2])));
}

}  // namespace
}  // namespace treeatlas::test::branch_tally_test
