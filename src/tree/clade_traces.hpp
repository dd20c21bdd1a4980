#pragma once

#include <span>
#include <vector>

#include "tree/time_scale.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// What each tree of a set says of one group of taxa.
struct CladeTrace {
  /// 1 if the tree has the group as a clade (or, unrooted, as one side of a split) and 0 if not.
  /// The group is cut down to the tree's taxa, and this is NA if every tree on those would have it.
  std::vector<double> presence;
  /// The height of the group's common ancestor, which is NA unless the tree has the whole group.
  std::vector<double> heights;
  /// For each taxon outside the group, the weight of the rooted trees in which it descends from
  /// that ancestor.
  std::vector<double> intrusions;
};

/// There are heights only with a `scale`. Takes O(leaves) for each tree and group.
std::vector<CladeTrace> trace_clades(const TreeSet& trees,
                                     std::span<const std::vector<TaxonId>> groups, bool rooted,
                                     const TimeScale* scale, const Context& context);

}  // namespace treeatlas
