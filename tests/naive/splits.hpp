#pragma once

#include <map>
#include <vector>

#include "treeatlas/tree/tree.hpp"

namespace treeatlas::naive {

/// For each leaf, whether it is on the side without the last leaf.
using Side = std::vector<bool>;

/// A tree as nothing but its edges, pendant ones included.
struct Edges {
  std::size_t leaves = 0;
  std::map<Side, double> lengths;

  /// The sides of the edges with two or more leaves on each.
  std::vector<Side> splits() const;
};

std::size_t count(const Side& side);

/// The tree restricted to `taxa`; leaf i is `taxa[i]`. If `rooted`, the root is one more leaf,
/// whose own edge has no length.
Edges edges_of(const Tree& tree, const std::vector<TaxonId>& taxa, bool rooted);

}  // namespace treeatlas::naive
