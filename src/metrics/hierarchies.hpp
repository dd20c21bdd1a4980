#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <span>
#include <vector>

#include "numeric/hierarchy.hpp"
#include "tree/clades.hpp"
#include "tree/split_table.hpp"

namespace treeatlas {

/// Consecutive trees of a list, merged into one hierarchy. It points into their `Clades`.
struct TreeBlock {
  /// The position in the list of its first tree.
  std::size_t first = 0;
  Hierarchy hierarchy;
  boost::unordered_flat_map<SplitId, Index> clade_of_id;
};

/// Merges the trees of `list`, whose clades are equal if their `ids` are. A block ends once it
/// has `enough_clades`, which keeps the work on it within the processor's cache.
std::vector<TreeBlock> merge_trees(std::span<const Clades> trees, const SplitTable& ids,
                                   std::span<const Index> list, std::size_t enough_clades);

/// The hierarchy of one tree, reusing the memory of `out`.
void make_hierarchy(const Clades& tree, Hierarchy& out);

}  // namespace treeatlas
