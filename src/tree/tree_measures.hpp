#pragma once

// Measures of single trees. Those of lengths are NA if some length is missing.

#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

double total_length(const Tree& tree);

/// How far the tree is from a clock: the standard deviation of the leaves' distances from the root,
/// over their mean. The root is put where that deviation is least (Mai, Sayyari & Mirarab 2017), so
/// the tree's own does not matter. Linear time.
double clock_deviation(const Tree& tree);

/// Each has a value for each tree.
struct TreeMeasures {
  std::vector<double> taxa;
  std::vector<double> lengths;
  /// Of the supports in its labels, as they are written. NA if it has none.
  std::vector<double> mean_supports;
  std::vector<double> clock_deviations;
};

TreeMeasures measure_trees(const TreeSet& trees, const Context& context);

}  // namespace treeatlas
