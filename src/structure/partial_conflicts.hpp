#pragma once

// Conflicts among trees that lack taxa. Such trees have no splits in common to count, so a sample
// of them is completed, only to suggest splits on all the taxa. Each frequency is then counted in
// the real trees that can speak to it.

#include <vector>

#include "structure/arrangement_counts.hpp"

namespace treeatlas {

/// The trees that suggest splits: all that have a weight and three taxa or, if those are many, an
/// even sample by weight, in which a tree may come several times.
struct SuggestingTrees {
  std::vector<Index> trees;
  std::vector<double> weights;
};
SuggestingTrees choose_suggesting_trees(const TreeSet& trees);

/// Those of the `taxa` that enough of the suggesting trees have, in the same order.
std::vector<TaxonId> well_sampled_taxa(const TreeSet& trees, const SuggestingTrees& suggesting,
                                       std::vector<TaxonId> taxa);

CountedBlocks count_partial_blocks(const TreeSet& trees, const SuggestingTrees& suggesting,
                                   const LeafNumbering& leaves, const Context& context);

}  // namespace treeatlas
