#pragma once

#include <span>

#include "structure/arrangement_counts.hpp"

namespace treeatlas {

/// Hangs the tree of the blocks for reading, and ranks its conflicts. Unrooted trees hang from the
/// edge to the `outgroup`, which may be empty. Movers and names are left to the caller.
Conflicts lay_out_conflicts(CountedBlocks counted, const LeafNumbering& leaves,
                            std::span<const TaxonId> outgroup);

}  // namespace treeatlas
