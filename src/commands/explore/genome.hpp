#pragma once

#include <vector>

#include "treeatlas/analysis/explore.hpp"

namespace treeatlas {

/// What the trees say along each chromosome, in a figure for each of the largest conflicts, or one
/// of the weights of topologies. There are none unless the trees have places.
std::vector<Figure> genome_figures(const Exploration& result);

}  // namespace treeatlas
