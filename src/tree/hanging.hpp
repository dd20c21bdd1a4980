#pragma once

// Ways to hang one topology. The results have no lengths or notes.

#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// The unrooted tree in which the root is one more leaf, with this `taxon`.
Tree with_root_as_taxon(const Tree& tree, TaxonId taxon);

/// The inverse: the tree rooted where the first leaf of the `taxon` joins it, and without that
/// leaf. It has another leaf.
Tree rooted_at_taxon(const Tree& tree, TaxonId taxon);

/// The unrooted tree hung from a node that has at most half of the leaves in each direction.
Tree hung_from_centre(const Tree& tree);

/// The tree with each node's children in an order that depends only on the topologies below them.
Tree with_children_sorted(const Tree& tree);

}  // namespace treeatlas
