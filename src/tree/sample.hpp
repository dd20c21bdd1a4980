#pragma once

// The one place that decides what a set of trees is. See docs/input.md for the rules.

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Decides what the trees are, whatever was decided before.
Sample decide_sample(const TreeStream& trees);

/// Whether rooting the trees `before` again moved any root, after which no length is a time.
bool roots_moved(const TreeStream& before, const TreeStream& after);

/// What was decided when the trees were loaded. For other trees it is decided now.
Sample sample_of(const TreeSet& trees);

/// The taxa on the smaller side of the root that all the trees share, or none if they share none.
std::vector<std::string> shared_outgroup(const TreeSet& trees);

/// The taxa of the `given` outgroup that the trees have or, if none is given, of the shared one.
std::vector<TaxonId> outgroup_taxa(const TreeSet& trees, const std::vector<std::string>& given);

/// The tree without the inner edges of length 0, which are no evidence for a split. A tree with no
/// other length is a topology that was written with zeros, and stays whole.
Tree without_zero_edges(const Tree& tree);

}  // namespace treeatlas
