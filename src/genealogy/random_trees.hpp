#pragma once

// Random binary topologies. No tree returned here has branch lengths, and an unrooted one has
// three edges at its base.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// Each binary tree on the taxa 0 to `leaves - 1` has the same chance. Throws `InputError` for
/// fewer than two leaves, or three if unrooted. O(leaves).
Tree uniform_tree(std::size_t leaves, bool rooted, RandomStream& random);

/// A binary tree on the taxa 0 to k - 1, with the taxa k to `leaves - 1` added in turn, each on a
/// uniform choice of edge (the one above the root included).
Tree with_random_leaves(const Tree& tree, std::size_t leaves, RandomStream& random);

enum class SprChoice : std::uint8_t {
  /// Each pair of edges has the same chance.
  kPair,
  /// Each edge that can be cut has the same chance, so large subtrees move more often.
  kCutFirst,
};

/// The tree after so many moves of subtree pruning and regrafting. A move is a random choice of an
/// edge to cut and an edge to join that do not touch, so it always changes the tree; in a rooted
/// tree the part with the root stays put. Throws `InputError` unless the tree is binary, with four
/// leaves, or three if rooted. O(leaves) a move.
Tree random_spr(const Tree& tree, RandomStream& random, std::size_t moves = 1,
                SprChoice choice = SprChoice::kPair);

/// `count` trees: `start`, and then each one move from the last.
std::vector<Tree> spr_walk(const Tree& start, std::size_t count, RandomStream& random,
                           SprChoice choice = SprChoice::kPair);

}  // namespace treeatlas
