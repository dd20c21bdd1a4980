#pragma once

#include <cstdint>
#include <span>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/stats/cluster_search.hpp"

namespace treeatlas {

/// What a search was made among: distinct trees, their distances, and how many each stands for.
struct Searched {
  const TreeSet& points;
  const MetricChoice& metric;
  const Matrix& distances;
  std::span<const std::size_t> counts;
};

/// A sample with one peak can have a high silhouette: if its trees share few taxa, are prunings of
/// one another, or differ mostly in one length. If the search finds clusters that are no better,
/// this moves its best to some that are, or sets its `doubt`.
void discount_chance(ClusterSearch& search, const Searched& among, std::uint64_t seed,
                     const Context& context);

}  // namespace treeatlas
