#pragma once

#include <span>
#include <string>
#include <vector>

#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

struct SplitEdge {
  /// The side without the last leaf, as in `Clades`.
  std::span<const Index> leaves;
  double length = kNA;
  std::string label;
};

/// The tree with these compatible splits. Leaf i is `taxa[i]`, with the length `pendants[i]` if any
/// are given. If `rooted`, the last leaf is the root, and has no taxon.
Tree tree_from_splits(std::vector<SplitEdge> splits, std::span<const TaxonId> taxa,
                      std::span<const double> pendants, bool rooted);

}  // namespace treeatlas
