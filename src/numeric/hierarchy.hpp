#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// Some trees on the same leaves, with the clades that they share stored once. The trees hang from
/// the last leaf. Nodes 0 to `leaf_count - 1` are the leaves, and node `leaf_count + i` is clade i.
/// Clades come after their children, and those of the first t trees before all others.
struct Hierarchy {
  Index leaf_count = 0;
  /// For each clade, its leaves.
  std::vector<std::span<const Index>> leaves;
  /// The child nodes of each clade in turn, and where each clade's start and the last one's end.
  std::vector<Index> children;
  std::vector<Index> child_starts{0};
  /// Likewise the clades of each tree; its top clade is last.
  std::vector<Index> members;
  std::vector<Index> member_starts{0};
  /// For each tree, the number of clades that it and the trees before it have.
  std::vector<Index> clades_so_far;

  std::size_t clade_count() const { return leaves.size(); }
  std::size_t tree_count() const { return clades_so_far.size(); }
  std::span<const Index> children_of(std::size_t clade) const {
    return {children.data() + child_starts[clade], child_starts[clade + 1] - child_starts[clade]};
  }
  std::span<const Index> clades_of(std::size_t tree) const {
    return {members.data() + member_starts[tree], member_starts[tree + 1] - member_starts[tree]};
  }
};

}  // namespace treeatlas
