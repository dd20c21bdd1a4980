#pragma once

// What the pictures of tiny trees share.

#include <functional>

#include "present/figure_parts.hpp"
#include "present/tiny_figures.hpp"

namespace treeatlas {

/// Where to draw a tree. `lane` is from -0.5 to 0.5: it keeps the groups apart where trees would
/// otherwise lie on one line, and is 0 for a centre. `turn` is evenly spread from 0 to 1.
using TinyPlacer = std::function<View::Place(const Tree& tree, double lane, double turn)>;

/// Adds the trees, or a sample if they are many, and then the centres. The legend and the caption
/// are given their part only the `first` time.
void add_coloured_trees(Figure& figure, const ColouredTrees& coloured, const TinyPlacer& place,
                        bool first = true);

/// The graph of the 15 topologies of five leaves.
Figure petersen_figure(const ColouredTrees& coloured);

}  // namespace treeatlas
