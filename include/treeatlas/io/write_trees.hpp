#pragma once

#include <string>

#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// A taxon's name as a Newick label, quoted if need be.
std::string newick_label(const Taxa& taxa, TaxonId taxon);

/// One tree with its semicolon, lengths exactly and any notes. It starts with [&R] or [&U] only
/// if its shape would suggest the other, and with [&W] if the `weight` is not 1.
std::string to_newick(const Tree& tree, const Taxa& taxa, double weight = 1);

/// A tree to a line, with [&W] before those whose weight is not 1. Newick has no tree names.
void write_newick(const TreeSet& trees, const TextSink& out);

/// A TAXA block, and a TREES block with names, rooting, weights and, if the trees have the same
/// taxa, a translate table. In comments and the trees' names, the marks that would break other
/// readers become underscores.
void write_nexus(const TreeSet& trees, const TextSink& out);

}  // namespace treeatlas
