#pragma once

#include <vector>

#include "structure/camps_divisions.hpp"

namespace treeatlas::camp_search {

/// For each tree, 1 or 0 as the markers that it has and lacks are likelier on the upper or the
/// lower side; `kNone` if it lacks none and so fits both. The scores weigh all markers alike, which
/// suits the test for a gap, but for a tree near the middle a sure marker should count for more.
std::vector<Index> assign_sides(const TreeSet& trees, const TreeSplits& table, const Group& group,
                                const Division& division);

}  // namespace treeatlas::camp_search
