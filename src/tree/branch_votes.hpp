#pragma once

// What a tree that may lack taxa says of each branch of a reference tree. The branches that meet
// at a branch's two ends lead to groups of taxa: A and B below it, and C and D above, or more at a
// polytomy. When trees are taken as rooted, the root is one more taxon, which every tree has.

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "tree/fingerprint.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// The splits of one tree after another, each cut down to the same taxa.
class RestrictedSplits {
 public:
  /// Some of those taxa that the tree has.
  struct Group {
    Fingerprint print;
    Index size = 0;

    Group operator+(Group other) const { return {other.print += print, size + other.size}; }
    Group operator-(const Group& other) const { return {print - other.print, size - other.size}; }
  };

  RestrictedSplits(std::span<const TaxonId> taxa, bool rooted);

  /// Takes linear time.
  void assign(const Tree& tree);
  bool rooted() const { return rooted_; }
  /// With the root, if it counts.
  const Group& all() const { return all_; }
  /// Those of the `taxa` that the tree has.
  Group group_of(std::span<const TaxonId> taxa) const;
  /// Whether the tree has two taxa in this group and two outside it. With fewer, every tree would
  /// have the split.
  bool speaks_to(const Group& side) const { return side.size >= 2 && side.size + 2 <= all_.size; }
  /// Whether an edge of the tree parts this group from its other taxa.
  bool has(const Group& side) const;
  /// Sets each node's group: the taxa below it that the tree has.
  void find_groups(const Tree& reference, std::vector<Group>& groups) const;

 private:
  bool rooted_;
  /// For each taxon: its fingerprint if it counts, and its group in the tree at hand.
  std::vector<Group> counted_;
  std::vector<Group> present_;
  std::vector<Group> below_;
  Group all_;
  boost::unordered_flat_set<Fingerprint, Fingerprint::Hash> sides_;
};

struct BranchVote {
  /// A and B are the node's children in order. C is its first sibling or, beside the root of two
  /// children of an unrooted tree, that sibling's first child.
  enum class Choice : std::uint8_t { kBranch, kAWithC, kBWithC, kOther };

  /// The node below the branch. Two nodes at an unrooted tree's root may stand for one branch.
  Index node = 0;
  /// The tree has taxa in two groups at each end, and so in all four of a binary reference (Minh,
  /// Hahn & Lanfear 2020). Only then does it tell this branch from its neighbours.
  bool is_decisive = false;
  /// The two rivals are named only for a decisive tree and a branch with four groups.
  Choice choice = Choice::kOther;
};

/// Puts trees to one reference, reusing its buffers.
class BranchPoll {
 public:
  /// The trees that are put to it are to be cut down to its taxa.
  explicit BranchPoll(Tree reference);

  /// A vote on each branch that has two of the tree's taxa on each side, in postorder. It takes
  /// linear time, and is valid until the next call.
  std::span<const BranchVote> votes_of(const RestrictedSplits& tree);

 private:
  BranchVote vote_on(Index node, const RestrictedSplits& tree) const;

  Tree reference_;
  /// For each node: its number of children, and the first two of them.
  std::vector<Index> degrees_;
  std::vector<Index> first_child_;
  std::vector<Index> second_child_;
  /// For each node: the tree's taxa below it, and how many of its children have any.
  std::vector<RestrictedSplits::Group> groups_;
  std::vector<Index> occupied_;
  std::vector<BranchVote> votes_;
};

}  // namespace treeatlas
