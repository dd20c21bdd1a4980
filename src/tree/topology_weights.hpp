#pragma once

// Take one tip of each taxon from a tree in every way. A topology's weight is the share of those
// ways in which the tips have it (Martin & Van Belleghem 2017, Twisst).

#include <cstddef>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Counting a root as one. They have 945 topologies, and one more would have 10,395.
inline constexpr std::size_t kMostWeighedTaxa = 7;

/// Whether so many taxa have more than one topology, and few enough to weigh.
constexpr bool has_few_topologies(std::size_t taxa, bool rooted) {
  return taxa + (rooted ? 1 : 0) >= 4 && taxa + (rooted ? 1 : 0) <= kMostWeighedTaxa;
}

/// The number of taxa that are in some tree.
std::size_t count_present_taxa(const TreeSet& trees);

struct TopologyWeights {
  /// Every binary topology on the trees' taxa, the heaviest first.
  std::vector<Tree> topologies;
  /// A row for each tree and a column for each topology. A tree that lacks a taxon has a row of NA.
  Matrix weights;
  /// For each tree: its ways to take one tip of each taxon, and the share of them in which the tips
  /// meet at a polytomy. That share and the tree's weights sum to 1.
  std::vector<double> ways;
  std::vector<double> unresolved;
  /// Of each column, over the trees that have every taxon, by their own weights. NA if none has.
  std::vector<double> means;
  double mean_unresolved = 0;
};

/// Exact, in time linear in the tips, however many ways there are. The taxa that are in some tree
/// must have few topologies. Ordinary trees give weights of 0 and 1.
TopologyWeights topology_weights(const TreeSet& trees, bool rooted, const Context& context);

}  // namespace treeatlas
