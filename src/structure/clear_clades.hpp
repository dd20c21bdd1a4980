#pragma once

#include <span>
#include <vector>

#include "treeatlas/structure/contrast.hpp"

namespace treeatlas {

/// Sets `is_clear` for those of the leading `clades` whose difference is due neither to chance nor
/// to missing taxa. `members` are the trees of each group.
void mark_clear(std::span<CladeDifference> clades, const TreeSet& trees, const TreeGroups& groups,
                std::span<const std::vector<Index>> members, bool rooted);

}  // namespace treeatlas
