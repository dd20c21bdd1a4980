#pragma once

#include <string_view>
#include <vector>

#include "io/label_table.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// Most large files have only bare names, lengths and supports, and this reads such a tree far
/// sooner than `NewickParser` can. At anything else, faults included, it returns false and leaves
/// the tree to that.
///
/// `text` is one tree without its semicolon. The `labels` must hold no leaf that this function did
/// not add, since only a new name is checked for marks. Supports are left out, so a tree that has
/// any is not plain if they are wanted.
bool parse_plain_newick(std::string_view text, bool wants_supports, LabelTable& labels,
                        std::vector<Node>& nodes);

}  // namespace treeatlas
