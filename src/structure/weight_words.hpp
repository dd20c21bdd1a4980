#pragma once

#include <string>
#include <vector>

#include "tree/topology_weights.hpp"

namespace treeatlas {

/// Each topology as Newick with no semicolon, such as "((A,B),(C,D))".
std::vector<std::string> topology_names(const TopologyWeights& weights, const Taxa& taxa);

/// "((A,B),(C,D)) 52%, ((A,C),(B,D)) 25% and ((A,D),(B,C)) 23%": the few heaviest topologies.
std::string list_heaviest_topologies(const TopologyWeights& weights, const Taxa& taxa);

}  // namespace treeatlas
