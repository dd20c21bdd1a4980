#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "tree/clades.hpp"

namespace treeatlas {

/// How far below the anchor each leaf is, and where the paths down to any two leaves part. Linear
/// memory, and linear time for one leaf with all the others.
template <typename T>
class LeafPaths {
 public:
  /// `edge(node)` is the length of the edge above a node, and is not negative. The top clade is
  /// `top` below the anchor.
  template <typename Edge>
  void assign(const Clades& tree, T top, const Edge& edge) {
    const Index leaves = tree.leaf_count();
    tree.find_positions(positions_);
    depths_.assign(leaves + tree.clades.size(), top);
    depths_[leaves - 1] = 0;
    forks_.assign(leaves, 0);
    for (std::size_t i = tree.clades.size(); i-- > 0;) {
      const T depth = depths_[leaves + i];
      for (const Index child : tree.children_of(tree.clades[i])) {
        depths_[child] = static_cast<T>(depth + edge(child));
        const Index end = child < leaves ? positions_[child] + 1 : tree.clades[child - leaves].end;
        if (end < tree.clades[i].end) forks_[end - 1] = depth;
      }
    }
    scratch_.resize(leaves);
  }

  /// Calls `visit(other, depth of the fork)` for each leaf numbered below `leaf`, in order.
  template <typename Visit>
  void for_each_lower(Index leaf, const Visit& visit) {
    // Two leaves part at the highest of the forks between them.
    const Index from = positions_[leaf];
    const T* const forks = forks_.data();
    T* const parting = scratch_.data();
    T highest = depths_[leaf];
    for (Index at = from; at-- > 0;) parting[at] = highest = std::min(highest, forks[at]);
    highest = depths_[leaf];
    for (std::size_t at = from + 1; at < scratch_.size(); ++at) {
      parting[at] = highest = std::min(highest, forks[at - 1]);
    }
    const Index* const positions = positions_.data();
    for (Index other = 0; other < leaf; ++other) visit(other, parting[positions[other]]);
  }

  /// Writes the length of the path from `leaf` to each leaf numbered below it.
  void write_path_lengths(Index leaf, T* out) {
    const T own = depths_[leaf];
    const T* const depths = depths_.data();
    for_each_lower(leaf, [=](Index other, T fork) {
      out[other] = static_cast<T>((own - fork) + (depths[other] - fork));
    });
  }

 private:
  std::vector<Index> positions_;
  std::vector<T> depths_;
  /// The depth at which each leaf in the order parts from the next.
  std::vector<T> forks_;
  std::vector<T> scratch_;
};

}  // namespace treeatlas
