#pragma once

// One cloud of trees can have a high silhouette when it is cut: if its trees share few taxa, if
// they are prunings of one another, or if it is stretched along one direction. Each check here
// looks for one of those causes, and gives nothing where its cause cannot arise or the trees are
// not at hand.

#include <optional>

#include "treeatlas/points/points.hpp"
#include "treeatlas/structure/structure.hpp"

namespace treeatlas {

/// Compares the silhouettes with those of the same trees with their leaves' names shuffled, and
/// moves the search's best to the best division that beats those.
std::optional<Check> check_shuffled_names(ClusterSearch& search, const Points& points,
                                          std::uint64_t seed, const Context& context);

/// Trees that agree on all the taxa that they share are repeats of one topology. This takes the
/// silhouette again with only the fullest of each.
std::optional<Check> check_prunings(const ClusterTrial& best, const Points& points,
                                    const Context& context);

/// Looks for a valley in the density of points between the clusters.
std::optional<Check> check_gap(const ClusterTrial& best, const Points& points,
                               const Context& context);

}  // namespace treeatlas
