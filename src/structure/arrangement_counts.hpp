#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "structure/split_blocks.hpp"
#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

/// How the trees arrange one junction. Splits are positions in `Junction::splits`.
struct JunctionCounts {
  /// In order of first appearance.
  std::vector<Arrangement> arrangements;
  std::vector<Index> arrangement_of_tree;
  std::size_t trees = 0;
};

/// The agreed splits and the conflicts, before they are ranked, ordered and named.
struct CountedBlocks {
  /// Owns the splits, which have their frequencies among the trees that can speak to them.
  SplitCensus census;
  /// Its lone splits are the agreed ones.
  BlockTree tree;
  std::vector<JunctionCounts> junctions;
};

/// Counts the arrangements of each junction in trees that have every leaf.
std::vector<JunctionCounts> count_arrangements(const TreeSet& trees, const LeafNumbering& leaves,
                                               std::span<const CommonSplit> splits,
                                               const BlockTree& blocks, const Context& context);

/// The same where trees lack taxa. It also sets the frequency of each split of the `blocks`, to 0
/// if no tree can speak to it. A tree speaks to a junction if it has a taxon in every part, and to
/// a lone split if, at each end, it has taxa along two of the other edges.
std::vector<JunctionCounts> count_partial_arrangements(const TreeSet& trees,
                                                       const LeafNumbering& leaves,
                                                       std::span<CommonSplit> splits,
                                                       const BlockTree& blocks,
                                                       const Context& context);

}  // namespace treeatlas
