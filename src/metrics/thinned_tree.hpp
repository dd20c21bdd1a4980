#pragma once

// The second tree of `QuartetCrossings`, cut down to the tips in a range of ranks. Tips ranked
// below the range are "heavy": they are in the heavy child of every node u of the first tree that
// is still to be counted with this tree. The nodes that thinning removes still matter through those
// tips, so each edge keeps sums over the nodes that it replaces. Halving the range again and again,
// after Brodal & Mampentzidis's (2017) method for triplets, leaves each u with only its light tips.
//
// All sums wrap around in 64 bits, which is harmless so long as the final count fits.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// Sums over the nodes v that an edge replaces. At each, m of its V leaves are marked, h of those
/// are not in the child that leads to the kept tips, and C paths turn there with just one end
/// marked. C grows by g for each leaf that is marked below the edge. The heavy tips are marked.
struct EdgeSums {
  using Count = std::uint64_t;

  Count h = 0, hh = 0, hm = 0, hv = 0, hg = 0;
  /// Of h (C + 2 m^2 - 2 m V).
  Count h_rest = 0;
  Count g = 0, c = 0, mg = 0, mc = 0;

  /// Marks `leaves` more below the edge.
  void mark(Count leaves) {
    h_rest += leaves * (hg + 4 * hm + 2 * (leaves * h - hv));
    hm += leaves * h;
    mg += leaves * g;
    mc += leaves * (c + mg);
    c += leaves * g;
  }
};

struct ThinnedNode {
  /// Its node in the whole tree, and the leaves there.
  Index node = 0;
  Index size = 0;
  /// How many children are kept; 0 for a tip, which has a rank.
  Index children = 0;
  Index rank = 0;
  /// The size of the highest node that its edge replaces, or its own.
  Index top_size = 0;
  /// The heavy leaves in the children that are not kept, and the paths that stay within one such
  /// child and have just one heavy end.
  Index heavy = 0;
  std::uint64_t half_heavy = 0;
  EdgeSums edge;
};

/// Some of a `TreeThinner`'s nodes, in postorder.
struct ThinnedTree {
  std::size_t begin = 0;
  std::size_t end = 0;
  /// Its tips have the ranks from `low` up to `high`.
  Index low = 0;
  Index high = 0;
  /// The sum of m C over the nodes that have no kept tip below them.
  std::uint64_t mc_elsewhere = 0;
};

/// Holds a stack of trees, each thinned from the one before.
class TreeThinner {
 public:
  /// The caller writes the whole tree here, in postorder.
  std::span<ThinnedNode> room_for_whole(std::size_t nodes);
  /// Valid until the next thinning.
  std::span<const ThinnedNode> nodes_of(const ThinnedTree& tree) const {
    return std::span(nodes_).subspan(tree.begin, tree.end - tree.begin);
  }
  /// Makes the tree as if no tip were heavy.
  ThinnedTree without_heavy(const ThinnedTree& tree);

  /// Calls `visit(i, thinned)` with the tree thinned to the ranks from `bounds[i]` up to
  /// `bounds[i + 1]`, for each i. A range is reached in about log2(all tips / its tips) halvings,
  /// so the recursion is shallow.
  template <typename Visit>
  void divide(const ThinnedTree& tree, std::span<const Index> bounds, const Visit& visit,
              std::size_t first = 0) {
    if (bounds.size() < 2) return;
    if (bounds.size() == 2) return visit(first, thin(tree, bounds[0], bounds[1]));
    const auto middle = static_cast<std::size_t>(
        std::lower_bound(bounds.begin() + 1, bounds.end() - 2,
                         bounds.front() + (bounds.back() - bounds.front()) / 2) -
        bounds.begin());
    divide(thin(tree, bounds.front(), bounds[middle]), bounds.first(middle + 1), visit, first);
    divide(thin(tree, bounds[middle], bounds.back()), bounds.subspan(middle), visit,
           first + middle);
  }

 private:
  /// A finished subtree, up to the top of its edge.
  struct Subtree {
    Index is_kept = 0;
    Index size = 0;
    Index heavy = 0;
    /// Those of its heavy leaves that were not heavy before.
    Index newly_heavy = 0;
  };

  /// Overwrites the trees that were thinned from `tree` before.
  ThinnedTree thin(const ThinnedTree& tree, Index low, Index high);

  std::vector<ThinnedNode> nodes_;
  std::vector<Subtree> subtrees_;
};

}  // namespace treeatlas
