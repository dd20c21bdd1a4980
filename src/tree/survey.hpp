#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "tree/sample.hpp"

namespace treeatlas {

/// What one pass tells of a stream of trees.
struct Survey {
  /// The first tree, with the taxa and runs of them all.
  TreeSet first;
  std::size_t trees = 0;
  double weight = 0;
  std::vector<std::size_t> run_trees;
  std::vector<double> run_weights;
  bool weights_differ = false;
  bool has_polytomies = false;
  /// The first tree of each kind, if any is.
  std::optional<TreeSet> with_other_taxa;
  std::optional<TreeSet> unrooted;
  std::optional<TreeSet> without_lengths;
};

/// Throws `InputError` if every weight is 0.
Survey survey_of(const TreeStream& trees);

/// Sets each node's height above the leaf that is farthest from the root.
void find_heights(const Tree& tree, std::vector<double>& heights);

}  // namespace treeatlas
