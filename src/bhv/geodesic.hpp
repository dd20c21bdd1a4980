#pragma once

// The tree space of Billera, Holmes & Vogtmann (2001). A point is `Clades` with lengths. Edges of
// length 0 are as good as absent.

#include <cstddef>
#include <span>
#include <vector>

#include "bhv/legs.hpp"

namespace treeatlas::bhv {

/// The shortest path between two trees on the same leaves.
class Geodesic {
 public:
  /// The trees must outlive the use of the other functions.
  void solve(const Clades& a, const Clades& b);

  double length() const;
  /// The tree at a `fraction` of the way, whose leaf i is `taxa[i]`.
  Tree tree_at(double fraction, std::span<const TaxonId> taxa, bool rooted) const;

  std::span<const Leg> legs() const { return legs_; }
  /// Calls `visit(length in a, length in b, split of a)` for each split that both have.
  template <typename Visit>
  void for_each_shared(const Visit& visit) const {
    for (Index split = 0; split < equal_.size(); ++split) {
      if (equal_[split] == kNone) continue;
      visit(a_->lengths[a_->leaf_count() + equal_[split]], b_->lengths[b_->leaf_count() + split],
            equal_[split]);
    }
  }
  /// Calls `visit(side, split, length, leg)` for each other split of some length; side 0 is `a`.
  template <typename Visit>
  void for_each_unshared(const Visit& visit) const {
    for (std::size_t i = 0; i < x_.size(); ++i) {
      if (const Index leg = solver_.leg_of_first()[i]; leg != kNone)
        visit(0, conflicts_.first[i], x_[i], leg);
    }
    for (std::size_t i = 0; i < y_.size(); ++i) {
      if (const Index leg = solver_.leg_of_second()[i]; leg != kNone)
        visit(1, conflicts_.second[i], y_[i], leg);
    }
  }

 private:
  const Clades* a_ = nullptr;
  const Clades* b_ = nullptr;
  ConflictFinder finder_;
  Conflicts conflicts_;
  LegSolver solver_;
  std::span<const Index> equal_;
  std::vector<double> x_;
  std::vector<double> y_;
  std::span<const Leg> legs_;
};

/// The Euclidean norm of a tree's lengths.
double norm(const Clades& tree);

}  // namespace treeatlas::bhv
