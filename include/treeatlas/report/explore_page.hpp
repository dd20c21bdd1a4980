#pragma once

#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/analysis/json.hpp"

#include <string>

namespace treeatlas {

/// One HTML file that needs no network: the verdict, the map with its spanning tree, the quality
/// of the map by dimension, and the clusters.
std::string explore_page(const Exploration& result, const Provenance& provenance);

}  // namespace treeatlas
