#pragma once

#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The distinct topologies of a set, in order of first appearance.
struct Topologies {
  /// For each topology, the first tree that has it.
  std::vector<Index> first_tree;
  /// For each tree, its topology.
  std::vector<Index> of_tree;
};

/// Trees have one topology if they have the same taxa and splits (clades, if `rooted`).
Topologies distinct_topologies(const TreeSet& trees, bool rooted,
                               const Context& context = default_context());

/// The same, but trees must also have the same lengths. Two that are equal only once rerooted count
/// as different.
Topologies distinct_trees(const TreeSet& trees, bool rooted,
                          const Context& context = default_context());

}  // namespace treeatlas
