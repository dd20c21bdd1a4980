#pragma once

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::naive {

/// The path between two leaves of an unrooted tree, found by walking up from both.
struct LeafPath {
  int edges = 0;
  /// With each polytomy on it resolved as a ladder from one end to the other.
  int most_edges = 0;
  double length = 0;
};

LeafPath leaf_path(const Tree& tree, TaxonId from, TaxonId to);

/// The standard deviation, over the other taxa of one tree, of the logarithm of the number of edges
/// to the `taxon` less its mean over the trees that have both.
double displacement(const TreeSet& trees, std::size_t tree, TaxonId taxon);

}  // namespace treeatlas::naive
