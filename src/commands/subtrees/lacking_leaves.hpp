#pragma once

#include <span>
#include <string>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The trees that have all these `leaves`, with a notice of any others. A name that is in no tree
/// is passed over. Throws `InputError` if no tree has them all.
TreeSet trees_with_leaves(const TreeSet& trees, std::span<const std::string> leaves,
                          const Context& context);

}  // namespace treeatlas
