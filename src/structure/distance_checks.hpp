#pragma once

#include <vector>

#include "structure/camps.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/structure/structure.hpp"

namespace treeatlas {

/// Whether the best division of the `search` is evidence of clusters. One cloud of trees can have a
/// high silhouette too when it is cut, so each check after the silhouette looks for a cause of
/// that. They end with the first that fails. `camps` is what the splits showed, if they were looked
/// at.
std::vector<Check> check_distances(const ClusterSearch& search, const Points& points,
                                   const Camps& camps, const Context& context);

}  // namespace treeatlas
