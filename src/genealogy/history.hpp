#pragma once

// Rooted trees in the flat form that suits millions of small simulations.

#include <cstddef>
#include <span>
#include <vector>

#include "stats/hierarchical.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

struct History {
  /// Each follows those below it. The leaf `second` goes on to name the joint cluster.
  std::vector<Merge> merges;
  /// Of the edges above the first and the second cluster of each merge.
  std::vector<double> lengths;
};

/// Of a tree with lengths on the taxa 0, 1... If it is binary, the merges are its internal nodes in
/// order; a polytomy becomes several merges with edges of length 0 between them.
History history_of(const Tree& tree);

/// The square matrix of the lengths of the paths between leaves.
Matrix path_lengths(const History& history);

/// The leaves in an order that makes every cluster a run.
class Nesting {
 public:
  explicit Nesting(std::span<const Merge> merges);

  std::span<const Index> first(std::size_t merge) const {
    return {order_.data() + runs_[merge].begin, runs_[merge].first};
  }
  std::span<const Index> second(std::size_t merge) const {
    return {order_.data() + runs_[merge].begin + runs_[merge].first, runs_[merge].second};
  }
  std::span<const Index> both(std::size_t merge) const {
    return {order_.data() + runs_[merge].begin, runs_[merge].first + runs_[merge].second};
  }

  /// The merges here, but for the last, whose cluster the `others` also form. Linear time.
  std::vector<Index> shared_with(std::span<const Merge> others) const;

 private:
  struct Run {
    Index begin;
    /// The sizes of the two clusters.
    Index first;
    Index second;
  };

  std::vector<Index> order_;
  std::vector<Run> runs_;
};

}  // namespace treeatlas
