#pragma once

// The quartet distance of one pair of large trees, in O(n log n) time whatever their polytomies.
//
// A tree resolves ab|cd exactly when the path from a to b does not cross the path from c to d. So
// four times the distance is the number of ordered pairs of paths that cross in one tree only:
//
//     crossings in the first + crossings in the second - 2 crossings in both.
//
// Two paths cross when one turns (has its highest point) at a node that the other turns at too, or
// rises through. Crossings in both trees are therefore a sum over pairs of nodes, u of the first
// tree and v of the second. If A paths turn at both, B turn at u and rise through v, C rise through
// u and turn at v, and E rise through both, the pair adds A^2 + 2 A (B + C + E) + 2 B C.
//
// A quartet that a shared split resolves is the same in both trees. So each region between shared
// splits is counted alone, with the subtrees around it as tips that weigh as much as their leaves.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "metrics/thinned_tree.hpp"
#include "tree/clades.hpp"

namespace treeatlas {

/// Reuses its memory, which is linear in the leaves, from one pair of trees to the next.
class QuartetCrossings {
 public:
  /// The trees have the same leaves, and at most 100,000, above which 64 bits would overflow.
  double distance(const Clades& first, const Clades& second);

 private:
  using Count = std::uint64_t;

  /// What is known of a node of the first tree, within the region in hand.
  struct Place {
    /// Its tips have the ranks from `rank` to `rank + tips`.
    Index rank = 0;
    Index tips = 0;
    /// Its child with the most tips.
    Index heavy = kNone;
  };
  /// A finished subtree of the second tree, while a sum climbs it.
  struct Below {
    Count heavy = 0;
    Count light = 0;
    /// Paths from it to elsewhere that stay within one light child of u.
    Count leaving = 0;
    Count size = 0;
  };

  Count region(Index first_top, Index second_top);
  Count rank_tips(Index top);
  Count copy_second(Index top);
  Count along_heavy_path(Index top, const ThinnedTree& tree);
  Count at_node(Index node, const ThinnedTree& tree);
  void note_paths_within(Index child, const ThinnedTree& tree);
  Count crossings_with(Index node, const ThinnedTree& tree);

  SplitMatcher matcher_;
  const Clades* first_ = nullptr;
  const Clades* second_ = nullptr;
  /// For each node of each tree, the same leaf or clade in the other, or `kNone`.
  std::vector<Index> in_second_;
  std::vector<Index> in_first_;
  std::vector<Place> places_;
  std::vector<Index> pending_;
  std::vector<Index> unvisited_;
  TreeThinner thinner_;
  /// Of the paths that stay within one light child of u: those that turn at each inner node of the
  /// second tree, and those that leave each tip. It is all zeros between uses.
  std::vector<Count> within_;
  std::vector<Below> below_;
};

}  // namespace treeatlas
