#pragma once

#include <vector>

#include "treeatlas/structure/structure.hpp"
#include "treeatlas/tree/topologies.hpp"

namespace treeatlas {

/// Peaks, the islands of Maddison (1991), are the groups of topologies that single rearrangements
/// connect. They show structure that lies in frequencies, which silhouettes leave out. Returns
/// those that have a topology common enough for a cluster, largest first, if there are a few and
/// they hold most of the sample. `counts` has the number of trees for each of the `distinct`
/// topologies.
std::vector<Peak> find_peaks(const TreeSet& trees, const Topologies& distinct,
                             const std::vector<std::size_t>& counts, bool rooted,
                             const Context& context);

/// The trees that stand for all, in order. One at distance 0 from others goes with the first of
/// those that have most leaves.
Topologies fullest_copies(const TreeSet& trees, const Matrix& distances);

}  // namespace treeatlas
