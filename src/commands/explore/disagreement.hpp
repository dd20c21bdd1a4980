#pragma once

#include "load/metadata.hpp"
#include "treeatlas/analysis/explore.hpp"

namespace treeatlas {

/// Adds what the splits of all the trees show, to a result that has its clusters and its map: the
/// clades that tell clusters apart, the conflicts with what goes with them, and the rogues.
void find_disagreement(Exploration& result, const Metadata& metadata, const Context& context);

}  // namespace treeatlas
