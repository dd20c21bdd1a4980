#pragma once

// The form in which metrics see a tree. Its n leaves are numbered 0 to n - 1, and it hangs from
// leaf n - 1, the anchor. Each split is then one clade: the side without the anchor. To compare
// rooted trees, the root is the anchor, which is the usual "root as an extra leaf".
//
// Nodes 0 to n - 1 are the leaves and node n + i is clade i. Children come before parents, so the
// last clade holds every leaf but the anchor; all the others are the non-trivial splits.

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct Clade {
  /// Its leaves are `order[begin]` to `order[end - 1]`.
  Index begin = 0;
  Index end = 0;
  /// Its child nodes are `children[first_child]` to `children[end_child - 1]`.
  Index first_child = 0;
  Index end_child = 0;

  Index size() const { return end - begin; }
};

struct Clades {
  /// The leaves from left to right; the anchor is last.
  std::vector<Index> order;
  std::vector<Clade> clades;
  std::vector<Index> children;
  /// If asked for, the length of each leaf's edge and then of each split's.
  std::vector<double> lengths;

  Index leaf_count() const { return static_cast<Index>(order.size()); }
  Index split_count() const { return clades.empty() ? 0 : static_cast<Index>(clades.size() - 1); }
  std::span<const Clade> splits() const { return {clades.data(), split_count()}; }
  std::span<const Index> leaves_of(const Clade& clade) const {
    return {order.data() + clade.begin, clade.size()};
  }
  std::span<const Index> children_of(const Clade& clade) const {
    return {children.data() + clade.first_child, clade.end_child - clade.first_child};
  }
  /// Sets `positions[leaf]` to the leaf's place in `order`.
  void find_positions(std::vector<Index>& positions) const;
};

struct CladeOptions {
  bool rooted = false;
  bool with_lengths = false;
};

/// Turns trees into `Clades` in linear time, reusing its buffers.
class CladeBuilder {
 public:
  explicit CladeBuilder(CladeOptions options) : options_(options) {}

  /// `leaf_of[taxon]` numbers `kept` of the tree's taxa from 0, and is `kNone` for the others,
  /// which are masked out: splits that become trivial vanish, and those that become equal merge.
  void build(const Tree& tree, std::span<const Index> leaf_of, Index kept, Clades& out);

 private:
  /// A finished node of the result that waits for its `parent` in the tree.
  struct Pending {
    Index node;
    Index parent;
    /// Where its leaves start in the order.
    Index begin;
  };
  /// A node on the path from the anchor to the root, and the first node of its subtree.
  struct SpineNode {
    Index node;
    Index first;
  };

  void hang_from(Index anchor, std::span<const Node> nodes, std::span<const Index> leaf_of,
                 Clades& out);
  void climb(std::span<const Node> nodes, Index begin, Index end, std::span<const Index> leaf_of,
             Clades& out);
  void join(std::size_t first, Index parent, double length, Clades& out);

  CladeOptions options_;
  Index leaves_ = 0;
  std::vector<Pending> pending_;
  std::vector<SpineNode> spine_;
};

/// The clades of every tree. The trees must all have the same taxa; leaves are numbered in the
/// order of their taxon ids.
std::vector<Clades> clades_of(const TreeSet& trees, CladeOptions options, const Context& context);

Clades clades_of(const Tree& tree, CladeOptions options);

/// Finds the splits that two trees on the same leaves share, in linear time (Day 1985).
class SplitMatcher {
 public:
  /// For each split of `b`, the equal split of `a`, or `kNone`. Valid until the next call.
  std::span<const Index> match(const Clades& a, const Clades& b);

 private:
  std::vector<Index> by_begin_;
  std::vector<Index> by_end_;
  /// For each node of `b`, the first and last positions in `a` of its leaves.
  std::vector<Index> low_;
  std::vector<Index> high_;
  std::vector<Index> matches_;
};

}  // namespace treeatlas
