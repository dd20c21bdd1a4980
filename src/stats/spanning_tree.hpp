#pragma once

#include <span>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// The minimum spanning tree (Prim 1957): for each point, its neighbour on the way to point 0,
/// which itself has `kNone`. O(points^2).
std::vector<Index> minimum_spanning_tree(const Matrix& distances);

/// The points other than 0, in order of the distance to their `neighbour`.
std::vector<Index> shortest_first(std::span<const Index> neighbour, const Matrix& distances);

}  // namespace treeatlas
