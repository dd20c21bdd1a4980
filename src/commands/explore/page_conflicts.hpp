#pragma once

// What the page and the figures of `explore` show of the conflicts.

#include <span>
#include <string>
#include <vector>

#include "present/atlas.hpp"
#include "treeatlas/analysis/explore.hpp"

namespace treeatlas {

/// For each axis of the map, "where Tree_Shrew goes (R² 0.62)", or nothing if no conflict explains
/// enough of it.
std::vector<std::string> axis_meanings(const Exploration& result);

/// The tree with its conflicts, for an atlas of the `shown` trees. types.d.ts has the data's form.
AtlasAddition conflicts_for_page(const Exploration& result, std::span<const Index> shown);

}  // namespace treeatlas
