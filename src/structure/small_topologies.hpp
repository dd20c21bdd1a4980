#pragma once

#include <cstddef>
#include <vector>

#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

/// Up to this many taxa, a whole topology is read at a glance, and the commonest hold many trees.
inline constexpr std::size_t kMostTaxaForTopologies = 6;

/// The topologies of the trees that have just the taxa of `found`, or none if those are too many.
std::vector<CountedTopology> count_small_topologies(const TreeSet& trees, const Conflicts& found);

}  // namespace treeatlas
