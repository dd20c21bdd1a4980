#pragma once

// Projective tree space (Zairis, Khiabanian, Blumberg & Rabadan 2016): trees of total length 1, and
// paths that keep that total. A rooted tree's stem is not one of its edges.

#include <array>
#include <span>
#include <vector>

#include "bhv/geodesic.hpp"
#include "bhv/mean.hpp"

namespace treeatlas::bhv {

/// With more leaves, a root counted, the space is not CAT(0): shortest paths may use splits that
/// neither tree has, and no exact method is known.
inline constexpr Index kMostExactLeaves = 5;

/// Scales the tree to total length 1. Returns false if it has no length.
bool scale_to_unit_total(Clades& tree);

struct Bracket {
  /// The BHV distance, which ignores the constraint.
  double lower = 0;
  /// The length of a path that follows the BHV geodesic's topologies, with its corners placed best.
  double upper = 0;
  /// The same with the corners where the BHV geodesic has them.
  double untightened = 0;
};

/// Takes trees that are scaled to total length 1.
class ProjectivePath {
 public:
  explicit ProjectivePath(bool rooted) : rooted_(rooted) {}

  /// Exact up to `kMostExactLeaves`, and then the bracket's upper end.
  double distance(const Clades& a, const Clades& b);
  Bracket bracket(const Clades& a, const Clades& b);

 private:
  /// The edges on one side of a leg.
  struct Bundle {
    double count = 0;
    double sum = 0;
    double squares = 0;

    void operator+=(const Bundle& other) {
      *this = {count + other.count, sum + other.sum, squares + other.squares};
    }
  };
  struct Turn {
    double time = 0;
    std::array<Bundle, 2> sides;
    /// The own rates of one side's edges.
    Bundle rates;
  };
  struct Segment {
    double duration = 0;
    /// What each changing edge's rate is lowered by, and the rate of their total.
    double drag = 0;
    double growth = 0;
    double speed = 0;
  };

  double split_edges(const Clades& a, const Clades& b);
  bool measure_segments();
  double tighten();

  bool rooted_;
  Geodesic geodesic_;
  /// The number of edges that are there all the way.
  double steady_ = 0;
  std::vector<Turn> turns_;
  std::vector<Segment> segments_;
  std::vector<Bundle> rates_;
};

/// Makes a mean of trees of total length 1 into such a tree. Up to `kMostExactLeaves` the pendant
/// edges share alike what is needed, which gives the exact mean if `SmallMeans` found the rest.
/// Above that the whole tree is scaled, which is an approximation.
void bring_to_unit_total(Point& mean, bool rooted);

}  // namespace treeatlas::bhv
