#pragma once

#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The tree without the edges above the inner nodes for which `goes` is set. In a `dated` tree an
/// edge's length goes to the edges below it, so that every other node keeps its date. Otherwise it
/// is dropped.
Tree without_edges(const Tree& tree, const std::vector<bool>& goes, bool dated);

/// The trees without their inner edges of length `most` or less, with a notice of how many those
/// are. Unless the trees are `dated`, the two edges at a root count as one. Throws `InputError` if
/// the trees have no lengths.
TreeStream collapse_short_edges(const TreeStream& trees, double most, bool dated,
                                const Context& context);

}  // namespace treeatlas
