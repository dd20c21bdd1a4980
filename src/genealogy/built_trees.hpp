#pragma once

// What makes a tree that is built from distances say no more than the distances do.

#include <span>
#include <string>
#include <vector>

#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// The positions of the names in alphabetical order. Leaves that are joined in this order give one
/// tree however the input's rows were arranged, since ties and rounding then always fall alike.
std::vector<Index> order_by_name(std::span<const std::string> names);

/// The tree with a polytomy in place of each internal edge of length 0. A length that is within
/// the rounding error of the joining counts as 0. No length may be negative or missing.
Tree without_empty_edges(const Tree& tree);

/// The tree rooted at the leaf with this `taxon`, which is an ancestor such as a normal sample.
/// That leaf's edge is then 0 long, and the trunk above all the others has its length.
Tree root_at_leaf(const Tree& tree, TaxonId taxon);

}  // namespace treeatlas
