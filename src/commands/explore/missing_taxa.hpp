#pragma once

// What `explore` does about trees whose taxa differ.

#include <vector>

#include "treeatlas/analysis/explore.hpp"

namespace treeatlas {

/// The result has its map.
MissingTaxa describe_missing_taxa(const Exploration& result, const Points& points,
                                  const Context& context);

}  // namespace treeatlas
