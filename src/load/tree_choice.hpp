#pragma once

// Leaving out whole trees. Each function says in a notice how many it left out, and throws
// `InputError` if that is all of them.

#include <cstddef>
#include <span>
#include <string>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The `items` are as for `read_name_list`. A name is a tree's, or that of a run or a file for all
/// its trees. One that fits no tree is an error.
TreeStream without_named_trees(const TreeStream& trees, std::span<const std::string> items,
                               const Context& context);

/// The trees with `fewest` taxa or more.
TreeStream with_enough_taxa(const TreeStream& trees, std::size_t fewest, const Context& context);

}  // namespace treeatlas
