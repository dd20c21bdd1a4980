#pragma once

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// MrBayes writes a clock tree's lengths in substitutions, with the tree's own rate in a comment.
/// This divides them by that rate, and renames the comment so that no reader divides them again.
/// Returns whether there was such a rate.
bool put_in_time(Tree& tree, TreeInfo& info);

}  // namespace treeatlas
