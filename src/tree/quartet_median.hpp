#pragma once

// The quartet median is the binary tree that agrees with the most of the trees' quartets. It is
// ASTRAL's criterion (Mirarab et al. 2014), and the sound summary of trees that lack taxa. Finding
// it is NP-hard, so these are searches. They take missing taxa, polytomies, weights and several
// tips of a taxon, and their results have every taxon of a tree whose weight is not 0.

#include <cstddef>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct MedianOptions {
  /// The root counts as one more taxon, which every tree has, and the result is rooted.
  bool rooted = false;
};

struct QuartetMedian {
  /// Without lengths or labels.
  Tree tree;
  /// The trees' quartets that it has, each times its tree's weight. With several tips, a quartet of
  /// taxa counts for the share of the choices of tips that agree.
  double score = 0;
  /// The same sum of all the quartets that the trees resolve. NA if one has both a polytomy and
  /// several tips of a taxon.
  double resolved = 0;
  /// The branches that fit no better than a rival, and so are arbitrary.
  std::size_t tied_branches = 0;
};

/// The result depends neither on the order of the trees nor on that of any node's children, unless
/// a taxon has several tips.
QuartetMedian quartet_median(const TreeSet& trees, const MedianOptions& options = {},
                             const Context& context = default_context());

/// One short climb, on a sample of the trees that has each taxon often enough. It is for suggesting
/// splits that are then counted in all the trees.
Tree rough_quartet_median(const TreeSet& trees, const MedianOptions& options,
                          const Context& context);

}  // namespace treeatlas
