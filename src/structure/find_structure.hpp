#pragma once

#include <optional>

#include "points/sample_plan.hpp"
#include "treeatlas/structure/contrast.hpp"
#include "treeatlas/structure/structure.hpp"

namespace treeatlas {

struct StructureOptions {
  std::uint64_t seed = kDefaultSeed;
  /// Whether outliers are looked for, and kept out of the clustering.
  bool sets_outliers_aside = true;
  /// Whether the trees' splits are searched for camps, or only their distances for clusters.
  bool finds_camps = true;
  /// Divisions to judge, in place of the usual search.
  std::optional<std::vector<ClusterTrial>> trials;
};

/// Judges the measured sample of the `points`. Any outliers leave that sample, since a second copy
/// of its distances might not fit in memory.
Structure find_structure(Points& points, StructureOptions options, const Context& context);

/// Gives every point a label, by the `sample` as it was before `find_structure`, and a place on
/// each of that sample's `maps`. The first map is the one shown, and the last is of principal
/// coordinates. Points that cannot be compared with the sample are left out.
void place_others(Structure& structure, Points& points, Points sample,
                  std::span<ScoredMap* const> maps, const Context& context);

/// Renumbers the clusters from the heaviest down, once every point has a label.
void order_by_weight(Structure& structure, const Points& points);

/// "cluster 1" and so on; outliers are in none.
TreeGroups groups_of(const Structure& structure, const Topologies& points);

}  // namespace treeatlas
