#pragma once

// What `explore` does about trees whose taxa differ.

#include <vector>

#include "treeatlas/analysis/explore.hpp"

namespace treeatlas {

/// Removes the points that cannot be compared with most others from `result` and `distances`, and
/// estimates the distances that are still NA.
MissingTaxa settle_missing_taxa(Exploration& result, Matrix& distances, const Context& context);

/// The axes, among those that the picture shows or needs, that go with missing taxa.
std::vector<MissingnessAxis> find_missingness_axes(const Exploration& result);

}  // namespace treeatlas
