#pragma once

// Exact pictures of trees with three to five leaves (Zairis, Khiabanian, Blumberg & Rabadan 2016).
// Each function gives nothing if the trees do not fit its picture.

#include <optional>
#include <string>
#include <vector>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Trees in groups, each of which has a colour.
struct ColouredTrees {
  const TreeSet& trees;
  /// It says whether the root is a leaf, and whether the spokes show lengths or shares.
  MetricChoice metric;
  /// With one group, there is no legend.
  std::vector<std::string> names;
  /// For each tree. Those with `kNone` are grey.
  std::vector<Index> groups;
  /// None, or a tree for each group, which is drawn as a star.
  std::vector<Tree> centres;
  /// Groups that follow one another, such as seasons, go from dark to light if they are many.
  bool are_in_order = false;
};

/// "triangle" for three leaves, "spokes" for four, and "petersen" for five.
std::optional<Figure> shape_figure(const ColouredTrees& coloured);

/// "tetrahedron": the shares of the four edges to the leaves.
std::optional<Figure> tetrahedron_figure(const ColouredTrees& coloured);

/// For three leaves, of which the first is taken for the normal sample: histograms of each other
/// leaf's private mutations over the shared ones, "private_left" and "private_right" after the
/// triangle's corners.
std::vector<Figure> private_mutation_figures(const ColouredTrees& coloured);

/// Appends all of those that fit, but for the triangle or the spokes if they are there already.
void add_tiny_figures(std::vector<Figure>& all, const ColouredTrees& coloured,
                      bool has_view = false);

}  // namespace treeatlas
