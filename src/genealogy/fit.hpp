#pragma once

#include <span>

#include "treeatlas/genealogy/reconstruction.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// Leaf i of the tree is row i.
AttesonCondition atteson_condition(const Tree& tree, const Matrix& distances);

/// The tree with each internal node labelled with the share of the `replicates` that have its
/// clade, or its split if the tree is unrooted. All have the same taxa.
Tree with_support(const Tree& tree, std::span<const Tree> replicates);

}  // namespace treeatlas
