#pragma once

// With S the summed lengths of each split over the sample, and W the total weight, the sum of
// squared distances from a tree x of one topology is
//
//     W |x|^2 - 2 S.x + 2 (sum over the sample's trees, and their legs from x, of |A| |B|) +
//     constant.
//
// Each tree's last term is the largest of x.z over a convex set of z: the ways in which its edges
// can pull on those of x that they conflict with. So the best x is what is left of S, over W, when
// the trees pull it as near to 0 as they can. They take turns (Dykstra 1983), and one tree's best
// pull is read off one geodesic. Unlike steps on x itself, this reaches 0 exactly.

#include <span>
#include <vector>

#include "bhv/legs.hpp"
#include "bhv/mean.hpp"

namespace treeatlas::bhv {

class OrthantMean {
 public:
  /// `sums` is S, for every split of the sample.
  OrthantMean(const Sample& sample, std::span<const double> weights, std::span<const double> sums);

  /// The problem of whether any new edge would grow from a polytomy of `point`. While it is short,
  /// it is pulled only by the edges that conflict with none of `point`'s.
  OrthantMean at_polytomies_of(const Point& point) const;
  /// Moves to the topology of these compatible splits, keeping the pulls on those that stay.
  void set_splits(std::span<const SplitId> splits);
  /// Until no pull changes by more than `tolerance` of its split's sum, or for `most_passes`.
  void converge(double tolerance, std::size_t most_passes, const Context& context);
  /// Whether a step from 0 towards what is left lowers the sum of squares, converged or not.
  bool remainder_gains();
  /// The splits with more than `share` of their sums left, and what is left.
  Point remainder(double share) const;

 private:
  struct Puller {
    Index tree;
    /// Of each of its splits, times its weight.
    std::vector<double> all_lengths;
    Conflicts conflicts;
    /// Of `conflicts.second`.
    std::vector<double> lengths;
    /// On each of `conflicts.first`.
    std::vector<double> pulls;
  };

  /// Returns the largest change, as a share of its split's sum.
  double take_turn(Puller& puller);

  const Sample* sample_;
  std::span<const double> sums_;
  std::vector<Puller> pullers_;
  /// In the order of the topology's `Clades`.
  std::vector<SplitId> splits_;
  std::vector<double> left_;
  ConflictFinder finder_;
  LegSolver solver_;
  std::vector<double> scratch_;
};

}  // namespace treeatlas::bhv
