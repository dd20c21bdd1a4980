#pragma once

#include <span>
#include <vector>

#include "treeatlas/structure/contrast.hpp"

namespace treeatlas {

/// Sets each clade's `effective` sizes. In a chain a clade is worth no more than whole trees are,
/// and less if it comes and goes more slowly.
void find_effective_sizes(std::span<CladeDifference> clades, const TreeSet& trees,
                          const TreeGroups& groups, bool rooted, const Context& context);

/// The clades that a `lone` group of one tree lacks, though they are so common in the other `group`
/// that under 5% of its own trees lack any as common. The commonest come first.
std::vector<Index> clades_lacked(std::span<const CladeDifference> clades, Index lone, Index group);

/// Sets `is_clear` for those of the leading `clades` whose difference is due neither to chance nor
/// to missing taxa. `members` are the trees of each group.
void mark_clear(std::span<CladeDifference> clades, const TreeSet& trees, const TreeGroups& groups,
                std::span<const std::vector<Index>> members, bool rooted);

}  // namespace treeatlas
