#pragma once

// While the legs of the geodesics from a tree x stay as they are, half the sum of squares that a
// mean minimises is, in the units of `OrthantMean` and but for a constant,
//
//     |x|^2 / 2 - S.x + (sum over the legs of |A| |B|),
//
// where A is the edges of x that shrink in a leg, and B the edges that grow. Where the legs change
// its gradient does not jump, so Newton's method converges in a few steps.

#include <span>
#include <vector>

#include "bhv/legs.hpp"

namespace treeatlas::bhv {

class LegModel {
 public:
  /// Begins afresh at `x`, where an edge of length 0 stays so. `sums` is S.
  void start(std::span<const double> x, std::span<const double> sums);
  /// Adds the legs of one geodesic, in which edge `edges[i]` of x shrinks in leg `leg_of[i]`.
  void add(std::span<const Leg> legs, std::span<const Index> edges, std::span<const Index> leg_of);

  double objective() const { return objective_; }
  /// A point that is never worse than x, but that may be only a little better.
  void safe_step(std::span<double> out) const;
  /// Newton's step, bent so that no edge passes through 0. One that would is made far shorter.
  void newton_step(std::span<double> out);

 private:
  /// An edge that shrinks in a leg with others.
  struct Member {
    Index edge;
    Index leg;
  };

  void project_on_legs(std::span<const double> change);
  void times_hessian(std::span<const double> change, std::span<double> out);
  void solve_newton();

  std::vector<double> x_;
  std::span<const double> sums_;
  double objective_ = 0;
  /// For each edge, S less |B| of each leg that it has to itself.
  std::vector<double> net_;
  /// For each edge, 1 plus |B| / |A| of each leg that it shares.
  std::vector<double> stiffness_;
  std::vector<Leg> legs_;
  std::vector<Member> members_;

  /// For each leg, the product of x with a change in it, over the leg's edges.
  std::vector<double> along_;
  /// For each member, its length times |B| / |A|^3.
  std::vector<double> bends_;
  std::vector<double> step_;
  std::vector<double> residual_;
  std::vector<double> direction_;
  std::vector<double> product_;
};

}  // namespace treeatlas::bhv
