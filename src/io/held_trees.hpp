#pragma once

// Trees that are in memory already go the way of a file's, so that every option applies to them.

#include <string>

#include "io/tree_collector.hpp"

namespace treeatlas {

/// Whether the start of their file is gone, so that what is left has no customary burn-in.
bool lacks_start(const TreeSet& trees);

/// Gives the `sink` the trees, as a file of this name would.
TreeFile read_held(const std::string& name, const TreeSet& trees, Naming& naming,
                   const TreeSink& sink);

}  // namespace treeatlas
