#pragma once

#include <span>
#include <string>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The tree rooted on the edge above `node`: at its middle, unless the root is on it already.
/// Support values and edge comments move with their edges.
Tree root_above(const Tree& tree, Index node);

/// Every tree rooted on the edge that parts the `outgroup` taxa it has from its other taxa. Throws
/// `InputError` for an unknown name, and for a tree that has no such edge.
TreeSet root_on_outgroup(const TreeSet& trees, std::span<const std::string> outgroup);

/// For trees made from others, such as a consensus: roots the unrooted ones on the `outgroup`, or
/// on one of its taxa if no edge parts it from the rest.
TreeSet with_outgroup_at_base(const TreeSet& trees, std::span<const std::string> outgroup);

}  // namespace treeatlas
