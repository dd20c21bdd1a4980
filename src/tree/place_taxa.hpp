#pragma once

#include "tree/partial_splits.hpp"

namespace treeatlas {

/// A binary tree on all the taxa of the `rows`, for the `trees` to vote on. Mean path lengths
/// mislead for a taxon that seldom meets the others, so neighbour joining takes only the taxa that
/// all meet often. Each of the rest is then added where it contradicts the fewest splits of the
/// trees that have it.
Tree candidate_tree(const TreeSet& trees, const TaxonRows& rows, const PathSums& paths,
                    const Context& context);

}  // namespace treeatlas
