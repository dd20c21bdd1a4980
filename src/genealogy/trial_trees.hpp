#pragma once

// The trees on which Smith (2020, 2022) tried tree distances. All are rooted and have no lengths.
// Those that stand for unrooted trees are rooted beside taxon 0.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas::trial {

/// (0, (1, (2, ...))).
Tree caterpillar(std::size_t leaves);
/// A uniform unrooted binary tree, whose root is the node of three edges beside taxon 0.
Tree random_tree(std::size_t leaves, RandomStream& random);

inline constexpr std::size_t kShapes = 4;
/// One of the unrooted shapes of eight leaves, labelled at random.
Tree labelled_shape(std::size_t shape, RandomStream& random);

/// A tree of ten leaves with an eleventh on each of its 17 edges.
struct Placements {
  std::vector<Tree> trees;
  /// For two trees, the nodes between their places for that leaf.
  Matrix move_lengths;
};
Placements leaf_placements();

/// The same tree with a leaf and a cherry together on one edge, and with either moved to another.
struct LeafOrCherry {
  Tree start;
  Tree leaf_moved;
  Tree cherry_moved;
};
/// From each of 17 edges to each of the 19 that there then are.
std::vector<LeafOrCherry> leaf_or_cherry_moves();

/// How the trees of a group come from one tree (Lin, Rajan & Moret 2012, and Smith's third way).
enum class Planting : std::uint8_t {
  /// Random leaves are added to a skeleton of k leaves.
  kSkeleton,
  /// k random pairs of leaves change places.
  kSwaps,
  /// k random SPR moves are made.
  kSpr,
};
std::vector<Tree> planted_group(Planting planting, std::size_t k, std::size_t leaves,
                                std::size_t count, RandomStream& random);

enum class Damage : std::uint8_t {
  /// 1,400 characters of four states, and 1,000 of them.
  kSubsampling,
  /// 2,000 binary characters after rounds of miscoding 2% and 4%, and after 6% and 8% more.
  kMiscoding,
};
/// A random tree, and the neighbour-joining trees of better and of worse characters evolved on it,
/// from the shares of characters that differ.
std::array<Tree, 3> truth_and_estimates(Damage damage, std::size_t leaves, RandomStream& random,
                                        const Context& context);

/// Each edge of the unrooted tree has length 1.
Tree with_unit_lengths(const Tree& tree);

}  // namespace treeatlas::trial
