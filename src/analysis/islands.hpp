#pragma once

#include <span>
#include <vector>

#include "treeatlas/analysis/explore.hpp"

namespace treeatlas {

/// Islands (Maddison 1991) are the groups of topologies that single rearrangements connect. They
/// show structure that lies in frequencies, which silhouettes leave out. Returns those that have a
/// topology common enough for a cluster, largest first, if there are a few and they hold most of
/// the sample. `counts[i]` is the number of trees that tree i stands for.
std::vector<Island> find_islands(const TreeSet& trees, std::span<const std::size_t> counts,
                                 bool rooted, const Context& context);

/// For each tree, one that stands for it: the first of those with most leaves at distance 0.
Labels fullest_copies(const TreeSet& trees, const Matrix& distances);

}  // namespace treeatlas
