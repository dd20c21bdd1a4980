#pragma once

#include <vector>

#include "metrics/split_score.hpp"

namespace treeatlas {

/// The phylogenetic information in splits (Steel & Penny 2006): minus the logarithm of the share of
/// binary trees that have them.
class SplitInformation {
 public:
  explicit SplitInformation(Index most_leaves) : rooted_trees_(std::size_t{most_leaves} + 2) {
    const FixedLogs logs(2 * most_leaves + 1);
    unit_ = logs.unit();
    for (std::size_t k = 2; k < rooted_trees_.size(); ++k) {
      rooted_trees_[k] = rooted_trees_[k - 1] + logs[2 * k - 3];
    }
  }

  void set_leaves(Index n) { n_ = n; }
  double unit() const { return unit_; }
  Units total(Index x) const { return of_split(x, n_ - x); }
  double bits(Index a, Index b) const { return static_cast<double>(of_split(a, b)) * unit_; }

 protected:
  Index leaves() const { return n_; }
  /// The logarithm of (2k - 3)!!, the number of rooted binary trees on k leaves.
  Units rooted_trees(Index k) const { return rooted_trees_[k]; }
  Units of_split(Index a, Index b) const {
    if (a < 2 || b < 2) return 0;
    return rooted_trees_[a + b - 1] - rooted_trees_[a] - rooted_trees_[b];
  }

 private:
  Index n_ = 0;
  double unit_;
  std::vector<Units> rooted_trees_;
};

}  // namespace treeatlas
