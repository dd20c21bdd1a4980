#pragma once

// The best lengths within one topology. With S the summed lengths of each split over the sample,
// and x the tree's lengths times the total weight, half the sum of squared distances goes as
//
//     |x|^2 / 2 - S.x + (sum over the sample's trees, and their legs from x, of |A| |B|).
//
// It is smooth in the edges that have a length, so `LegModel` settles those. An absent edge is held
// back only by those edges of the sample that conflict with no edge that is present. Each tree can
// pull on the absent edges in a convex set of ways, and they stay absent if the trees together can
// pull all of S away. The trees take turns (Dykstra 1983), and one tree's best pull is read off one
// geodesic. What is left of S is the direction in which to grow.

#include <span>
#include <vector>

#include "bhv/leg_model.hpp"
#include "bhv/legs.hpp"
#include "bhv/mean.hpp"

namespace treeatlas::bhv {

class OrthantMean {
 public:
  /// `sums` is S, for every split of the sample.
  OrthantMean(const Sample& sample, std::span<const double> weights, std::span<const double> sums);

  /// Moves to the topology of these compatible splits, with the lengths that they have in `from`.
  void set_splits(std::span<const SplitId> splits, const Point& from);
  /// Converges the lengths of the edges that are present, of which some may vanish.
  void settle(const Context& context);
  /// From settled lengths, adds the absent edges that should be there, and settles again.
  void grow(const Context& context);
  /// The edges that are present.
  Point point() const;

 private:
  struct Puller {
    Index tree;
    double weight;
    Conflicts conflicts;
    /// Of `conflicts.second`, times the weight; 0 for those that `choose_edges` left out.
    std::vector<double> lengths;
    /// On each of `conflicts.first`.
    std::vector<double> pulls;
  };
  enum class Against : bool { kAbsent, kPresent };

  void choose_edges(Against against);
  std::span<const Leg> legs_from(std::span<const double> x, const Puller& puller);
  void take_turn(Puller& puller);
  double gain_from_left();
  bool start_absent_edges(const Context& context);

  const Sample* sample_;
  std::span<const double> all_sums_;
  std::vector<Puller> pullers_;
  /// Those that `choose_edges` left with any.
  std::vector<Puller*> active_;
  /// In the order of the topology's `Clades`.
  std::vector<SplitId> splits_;
  std::vector<double> sums_;
  std::vector<double> x_;
  /// At the settled lengths, and the least fall in it that is not rounding.
  double objective_ = 0;
  double noise_ = 0;
  /// What the pulls leave of each absent edge's sum.
  std::vector<double> left_;
  ConflictFinder finder_;
  LegSolver solver_;
  LegModel model_;
  std::vector<double> scratch_;
};

}  // namespace treeatlas::bhv
