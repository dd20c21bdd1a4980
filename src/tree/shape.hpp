#pragma once

#include <cstddef>
#include <span>

#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// The total cophenetic index (Mir et al. 2013): over the internal nodes other than the root, the
/// sum of the pairs of leaves below. It is largest for a ladder.
double cophenetic_index(const Tree& tree);

/// The pairs of leaves that meet at one node of the unrooted tree. There are fewest in a ladder.
std::size_t cherries(const Tree& tree);

/// The minimum implied gap (Benton & Storrs 1994): with each node as old as its oldest descendant,
/// the summed spans of the edges. `ages` has each taxon's first appearance.
double minimum_implied_gap(const Tree& tree, std::span<const double> ages);

}  // namespace treeatlas
