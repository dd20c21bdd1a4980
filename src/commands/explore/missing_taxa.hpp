#pragma once

// What `explore` does about trees whose taxa differ.

#include <vector>

#include "treeatlas/analysis/explore.hpp"

namespace treeatlas {

/// With no tree left out, and no pair estimated, yet.
MissingTaxa describe_missing_taxa(const TreeSet& trees, const MetricChoice& metric,
                                  const Context& context);

/// Throws the `InputError` for a set of which half, such as this tree, cannot be compared.
[[noreturn]] void refuse_unrelated(const Exploration& result, Index tree);

/// Leaves out the trees of all the other points. Returns each point's new number, or `kNone`.
Labels keep_only(Exploration& result, std::span<const Index> kept);

/// The axes, among those that the picture shows or needs, that go with missing taxa.
std::vector<MissingnessAxis> find_missingness_axes(const Exploration& result);

}  // namespace treeatlas
