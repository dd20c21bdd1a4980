#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "bhv/conflicts.hpp"

namespace treeatlas::bhv {

constexpr double squared(double x) { return x * x; }

/// One stage of a geodesic: some edges of the first tree shrink to nothing together, and then some
/// of the second grow. An edge that conflicts with none is a leg alone.
struct Leg {
  /// The Euclidean norms of their lengths.
  double shrinking = 0;
  double growing = 0;

  /// The fraction of the way at which the one gives way to the other.
  double turn() const { return shrinking / (shrinking + growing); }
};

/// Finds the legs of a geodesic by the method of Owen & Provan (2011). It allocates nothing once it
/// has seen the largest problem.
class LegSolver {
 public:
  /// `x` and `y` are the lengths of the conflicts' `first` and `second`.
  std::span<const Leg> solve(const Conflicts& conflicts, std::span<const double> x,
                             std::span<const double> y);

  /// `kNone` for an edge of length 0.
  std::span<const Index> leg_of_first() const { return sides_[0].leg; }
  std::span<const Index> leg_of_second() const { return sides_[1].leg; }

 private:
  struct Side {
    std::span<const double> lengths;
    /// For each edge, its conflicts on the other side.
    const Word* conflicts = nullptr;
    std::vector<Index> leg;
    /// The edges of the problems that wait, of the one in hand, and of its connected part in hand.
    std::vector<Index> waiting;
    std::vector<Index> current;
    std::vector<Index> part;
    /// Bits for the edges of `current` that are in no part yet.
    std::vector<Word> free;
    /// What each edge has yet to send, or to take.
    std::vector<double> left;
  };
  struct Flow {
    Index from;
    Index next;
    double amount;
  };

  static void start_side(Side& side, std::span<const double> lengths,
                         const std::vector<Word>& conflicts);
  void solve_parts();
  void gather_part(std::size_t side, Index edge);
  bool cut(Leg leg);
  void send_greedily();
  bool search();
  void augment(Index sink);
  void add_flow(Index from, Index to, double amount);

  std::array<Side, 2> sides_;
  std::vector<std::pair<std::size_t, std::size_t>> problems_;
  std::vector<Leg> legs_;

  /// A list for each edge of the second tree.
  std::vector<Flow> flows_;
  std::vector<Index> first_flow_;
  /// The search's forest: the flow by which it reached each first edge, and the first edge from
  /// which it reached each second.
  std::vector<Index> via_flow_;
  std::vector<Index> via_second_;
  std::vector<Index> via_first_;
  std::vector<Word> unreached_;
  std::vector<Index> queue_;
  std::vector<Index> sinks_;
};

}  // namespace treeatlas::bhv
