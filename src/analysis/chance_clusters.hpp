#pragma once

#include <cstdint>
#include <string_view>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/stats/cluster_search.hpp"

namespace treeatlas {

inline constexpr std::string_view kAsGoodByChance =
    "the trees share so few taxa that they divide as well with their leaves' names shuffled";

/// Trees that share few taxa often agree by chance, and a group of them can have a high silhouette.
/// If the search of these distinct trees finds clusters, this moves its best to one that beats the
/// same trees with shuffled names, or sets `is_by_chance`.
void discount_chance(ClusterSearch& search, const TreeSet& points, const MetricChoice& metric,
                     std::uint64_t seed, const Context& context);

}  // namespace treeatlas
