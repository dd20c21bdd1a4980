#include "tree/branch_votes.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "support/trees.hpp"
#include "tree/consensus.hpp"

namespace treeatlas::test::branch_votes_test {
namespace {

/// A root that counts is the taxon `kNone`.
using TaxonGroup = std::set<TaxonId>;
using NaiveVote = std::tuple<Index, bool, BranchVote::Choice>;

TaxonGroup group_below(const Tree& tree, Index node, const TaxonGroup& among) {
  TaxonGroup group;
  for (Index leaf = 0; leaf <= node; ++leaf) {
    Index at = leaf;
    while (at < node) at = tree.nodes()[at].parent;
    const Node& own = tree.nodes()[leaf];
    if (at == node && own.is_leaf() && among.contains(own.taxon)) group.insert(own.taxon);
  }
  return group;
}

TaxonGroup group_outside(const TaxonGroup& group, TaxonGroup all) {
  std::erase_if(all, [&](TaxonId taxon) { return group.contains(taxon); });
  return all;
}

std::vector<TaxonGroup> child_groups(const Tree& tree, Index above, Index left_out,
                                     const TaxonGroup& all) {
  std::vector<TaxonGroup> groups;
  for (Index i = 0; i < above; ++i) {
    if (tree.nodes()[i].parent == above && i != left_out)
      groups.push_back(group_below(tree, i, all));
  }
  return groups;
}

std::vector<NaiveVote> naive_votes(const Tree& reference, const Tree& tree, bool rooted) {
  TaxonGroup all;
  std::ranges::set_intersection(reference.taxa(), tree.taxa(), std::inserter(all, all.end()));
  if (rooted) all.insert(kNone);
  const auto has = [&](TaxonGroup side, const TaxonGroup& more) {
    side.insert(more.begin(), more.end());
    return std::ranges::any_of(all_indices(tree.nodes().size()), [&](Index i) {
      return group_below(tree, i, all) == side ||
             group_below(tree, i, all) == group_outside(side, all);
    });
  };
  std::vector<NaiveVote> votes;
  for (Index node = 0; node < reference.root(); ++node) {
    const TaxonGroup side = group_below(reference, node, all);
    if (side.size() < 2 || side.size() + 2 > all.size()) continue;
    const Index parent = reference.nodes()[node].parent;
    const std::vector<TaxonGroup> near = child_groups(reference, node, kNone, all);
    std::vector<TaxonGroup> far = child_groups(reference, parent, node, all);
    if (rooted || parent != reference.root())
      far.push_back(group_outside(group_below(reference, parent, all), all));
    for (Index i = 0; far.size() == 1; ++i) {
      if (reference.nodes()[i].parent == parent && i != node)
        far = child_groups(reference, i, kNone, all);
    }
    const auto occupied = [](const std::vector<TaxonGroup>& groups) {
      return std::ssize(groups) - std::ranges::count(groups, TaxonGroup());
    };
    const bool decisive = occupied(near) > 1 && occupied(far) > 1;
    const bool has_rivals = decisive && near.size() == 2 && far.size() == 2;
    using enum BranchVote::Choice;
    BranchVote::Choice choice = has(side, {}) ? kBranch : kOther;
    if (has_rivals && has(near[0], far[0])) choice = kAWithC;
    if (has_rivals && has(near[1], far[0])) choice = kBWithC;
    votes.emplace_back(node, decisive, choice);
  }
  return votes;
}

TEST(BranchVotes, MatchTheDefinition) {
  std::set<BranchVote::Choice> seen;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const bool rooted = seed % 2 == 0;
    const TreeSet trees = similar_trees(8, 10, 2, seed, {.polytomy = 0.15, .missing = 0.15});
    RestrictedSplits splits(trees[0].taxa(), rooted);
    BranchPoll poll(trees[0]);
    for (const Tree& tree : trees.trees()) {
      splits.assign(tree);
      std::vector<NaiveVote> votes;
      for (const BranchVote& vote : poll.votes_of(splits)) {
        votes.emplace_back(vote.node, vote.is_decisive, vote.choice);
        seen.insert(vote.choice);
      }
      EXPECT_EQ(votes, naive_votes(trees[0], tree, rooted));
    }
  }
  EXPECT_EQ(seen.size(), 4U);
}

TEST(BranchVotes, AConsensusIsLabelledWithItsDecisiveTreesShare) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const bool rooted = seed % 2 == 0;
    const TreeSet trees = similar_trees(9, 12, 1, seed, {.missing = 0.35});
    const Tree found = consensus(trees, {.rooted = rooted});
    std::vector<double> decisive(found.nodes().size());
    std::vector<double> agreeing(decisive.size());
    for (const Tree& tree : trees.trees()) {
      for (const auto& [node, is_decisive, choice] : naive_votes(found, tree, rooted)) {
        decisive[node] += is_decisive ? 1 : 0;
        agreeing[node] += is_decisive && choice == BranchVote::Choice::kBranch ? 1 : 0;
      }
    }
    for (Index i = 0; i < found.root(); ++i) {
      if (found.nodes()[i].is_leaf()) continue;
      EXPECT_GT(2 * agreeing[i], decisive[i]);
      EXPECT_EQ(found.notes()[i].label, support_label(agreeing[i] / decisive[i]));
    }
  }
}

}  // namespace
}  // namespace treeatlas::test::branch_votes_test
