#pragma once

#include <span>

#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// Atteson (1999): neighbour joining recovers a binary tree, on all its leaves and on any subset,
/// from distances that are all nearer to its paths than half its shortest internal edge.
struct AttesonCondition {
  double largest_error = 0;
  /// NA if the unrooted tree has none.
  double shortest_edge = kNA;

  bool holds() const { return !(2 * largest_error >= shortest_edge); }
};

/// Leaf i of the tree is row i.
AttesonCondition atteson_condition(const Tree& tree, const Matrix& distances);

/// The tree with each internal node labelled with the share of the `replicates` that have its
/// clade, or its split if the tree is unrooted. All have the same taxa.
Tree with_support(const Tree& tree, std::span<const Tree> replicates);

}  // namespace treeatlas
