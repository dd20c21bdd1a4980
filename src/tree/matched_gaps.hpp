#pragma once

// A tree that lacks taxa has other splits, lengths and distances than the whole tree would. So
// groups whose gaps differ seem to differ themselves, unless their gaps are first made alike.

#include <optional>
#include <span>
#include <vector>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct MatchedGaps {
  /// For each tree, what is left of it; nothing if that is too little to compare.
  std::vector<std::optional<Tree>> trees;
  /// The taxa that some group wholly lacks, and that every tree has lost.
  std::vector<TaxonId> dropped;
  /// Whether trees have also lost the taxa that trees of other groups lack.
  bool has_borrowed_gaps = false;
};

/// Prunes the trees so that their gaps say nothing of their `groups`, which are numbered from 0.
/// Gives nothing if that is so already, but for chance, which a test by permutation allows for. A
/// pruned tree must keep the `fewest` leaves.
std::optional<MatchedGaps> match_gaps(const TreeSet& trees, std::span<const Index> groups,
                                      std::size_t fewest, const Context& context);

}  // namespace treeatlas
