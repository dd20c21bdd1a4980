#pragma once

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The trees with the taxa that they lack put in, each beside its neighbours in the
/// neighbour-joining tree of the mean numbers of edges between taxa (Vachaspati & Warnow 2015).
/// Cutting a result back to its own taxa gives the tree that it came from. Every taxon is in some
/// tree, and there are at most `kMostTaxaInPartialConsensus`. Trees of under three taxa are
/// dropped.
TreeSet complete_trees(const TreeSet& trees, bool rooted, const Context& context);

}  // namespace treeatlas
