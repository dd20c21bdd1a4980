#pragma once

#include <span>
#include <vector>

#include "structure/split_census.hpp"

namespace treeatlas {

/// A connected group of incompatible splits, or one split that is compatible with all the others.
struct SplitBlock {
  /// Positions among the splits, in increasing order.
  std::vector<Index> splits;
  /// The number of leaves in any of them.
  Index size = 0;
};

/// The blocks of `splits`, which are in order of size. A block comes after those within its leaves.
/// The time is in proportion to the splits' total size, with no test of pairs.
std::vector<SplitBlock> find_split_blocks(std::span<const CommonSplit> splits, Index leaves);

/// The tree that blocks form. Its first nodes are the leaves and children come before parents, but
/// for the anchor, which is the parent of the last node.
struct BlockTree {
  struct Junction {
    Index node = kNone;
    std::vector<Index> splits;
    /// The node's children, each the top of one part. The last part, above the node, is not listed.
    std::vector<Index> parts;
    /// For each split, which of those parts it holds.
    std::vector<std::vector<bool>> holds;
  };

  std::vector<Index> parent;
  /// For each node, the block of one split that is the edge above it, as that split, or `kNone`.
  std::vector<Index> lone_split;
  /// One for each block of several splits.
  std::vector<Junction> junctions;
};

/// There are at least three leaves.
BlockTree join_split_blocks(std::span<const CommonSplit> splits, std::span<const SplitBlock> blocks,
                            Index leaves);

}  // namespace treeatlas
