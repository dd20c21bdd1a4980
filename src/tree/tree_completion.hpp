#pragma once

#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// The `tree` with the taxa that only the `guide` has put in, each beside its neighbours in the
/// guide. Cutting the result back to the tree's own taxa gives the tree, without lengths or notes.
/// If `rooted`, the two trees' roots stand for the same place.
Tree completed_from(const Tree& tree, const Tree& guide, bool rooted);

}  // namespace treeatlas
