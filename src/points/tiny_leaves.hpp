#pragma once

// The leaves of trees that are small enough to be drawn exactly, in the order of the pictures.

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct TinyLeaves {
  /// By name, but with a normal sample first, then a primary tumour, and a relapse last.
  std::vector<std::string> names;
  /// The number of each in the trees' `Clades`.
  std::vector<Index> order;
  bool starts_with_normal = false;
};

/// The trees all have the same taxa. If `rooted`, the root is one more leaf.
TinyLeaves tiny_leaves(const TreeSet& trees, bool rooted);

/// Whether the trees all have the same so many leaves, and no length that is missing or negative.
bool are_tiny_with_lengths(const TreeSet& trees, std::size_t leaves);

/// On the triangle, where a tree of no length is at NA, or on the spokes.
std::array<double, 2> place_in_view(const Tree& tree, const TinyLeaves& leaves,
                                    const MetricChoice& metric);

}  // namespace treeatlas
