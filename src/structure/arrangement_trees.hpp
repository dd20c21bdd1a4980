#pragma once

#include <span>
#include <string>
#include <vector>

#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

/// An arrangement as a small tree in which taxon i is part i. It hangs from the base, which is left
/// out. Where the arrangement says nothing it has a polytomy, so "none of these" is a star.
Tree arrangement_tree(const Conflict& conflict, const Arrangement& arrangement);

/// That tree as Newick, with the parts' names.
std::string arrangement_newick(const Conflict& conflict, const Arrangement& arrangement);

/// The rooted tree on `leaves` leaves that has these compatible clades.
Tree tree_with_clades(std::span<const std::vector<Index>> clades, Index leaves);

/// A tree's shape as Newick, with `names[t]` for taxon t.
std::string newick_of_shape(const Tree& tree, std::span<const std::string> names);

}  // namespace treeatlas
