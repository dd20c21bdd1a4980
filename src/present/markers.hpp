#pragma once

// Points of several groups on one figure, so that no group is painted over another. The page's map
// does the same in web/map_traces.js, where the reader chooses the groups.

#include <vector>

#include "treeatlas/present/figures.hpp"

namespace treeatlas {

/// Adds the `groups` of points, whose sizes are set, with the large under the small and the groups
/// taking turns. That takes several series for each, of which only the first has its name.
void add_interleaved(Figure& figure, const std::vector<Series>& groups);

/// The same for a map of trees, which sets the sizes. A group's points in one place become one
/// marker, with an area in proportion to their number. Groups that share a place are rings.
void add_by_frequency(Figure& figure, const std::vector<Series>& groups);

}  // namespace treeatlas
