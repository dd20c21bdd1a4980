#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

struct Link {
  Index to = 0;
  float weight = 0;
};

/// For each point, its links.
using Graph = std::vector<std::vector<Link>>;

/// Gives each link its reverse. Where both are there already, they get the sum of their weights.
Graph symmetrised(const Graph& graph);

/// The minimum spanning tree (Prim 1957): for each point, its neighbour on the way to point 0,
/// which itself has `kNone`. O(points^2).
std::vector<Index> minimum_spanning_tree(const Matrix& distances);

/// The points other than 0, in order of the distance to their `neighbour`.
std::vector<Index> shortest_first(std::span<const Index> neighbour, const Matrix& distances);

}  // namespace treeatlas
