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

}  // namespace treeatlas
