#pragma once

// Burn-in is found from the names of a trace's trees, so it can be dropped twice or never when
// trees pass through a second file.

#include "treeatlas/io/read_trees.hpp"

namespace treeatlas {

/// Warns of each trace that lost the customary burn-in though it starts late in its chain.
void warn_of_second_burnin(const TreeStream& trees, const ReadOptions& options,
                           const Context& context);

/// For `trees` about to be written, with or without their names: warns if traces that still have
/// their burn-in will not be known as traces, or if one that has lost it will.
void warn_of_burnin_in_copy(const TreeSet& trees, const ReadOptions& options, bool keeps_names,
                            const Context& context);

}  // namespace treeatlas
