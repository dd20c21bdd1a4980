#pragma once

// A set of trees that is too large for memory is still a `TreeSet`. Its nodes are in a temporary
// file that is mapped into memory, and only the blocks that were used last occupy any.

#include <cstddef>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// How many bytes of trees to hold in memory before the rest go to disk. There is no limit if the
/// temporary folder has less room than the memory budget.
std::size_t memory_for_trees(const Context& context);

/// All the trees. The nodes of those after the first `memory` bytes are kept on disk.
TreeSet collect_within(const TreeStream& trees, std::size_t memory);

}  // namespace treeatlas
