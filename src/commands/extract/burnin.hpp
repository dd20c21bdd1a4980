#pragma once

// Burn-in is found from the names of a trace's trees, so it may never be dropped once the
// trees have passed through a second file.

#include "treeatlas/io/read_trees.hpp"

namespace treeatlas {

/// For `trees` about to be written, with or without their names: warns if traces that still have
/// their burn-in will not be known as traces.
void warn_of_burnin_in_copy(const TreeSet& trees, const ReadOptions& options, bool keeps_names,
                            const Context& context);

}  // namespace treeatlas
