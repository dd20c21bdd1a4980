#pragma once

// The internal edges of trees of up to five leaves form a cone of 15 sectors, one for each binary
// topology. A mean in a cone lies in the direction on which the trees' mean projection is largest,
// as far out as that. A tree of radius r at an angle a projects as r cos(min(a, pi)). So as a
// direction turns through a sector, the sum is one sinusoid until some tree comes within pi or
// goes beyond it. Those moments do not depend on the weights, and are sorted once.

#include <array>
#include <span>
#include <vector>

#include "bhv/mean.hpp"
#include "bhv/small_trees.hpp"

namespace treeatlas::bhv {

/// Exact means under many weightings, each in time linear in the trees.
class SmallMeans {
 public:
  /// `cosine` is that of a sector's angle: 0 in BHV space, or `projective_cosine`.
  SmallMeans(std::span<const Clades> trees, double cosine);

  Point operator()(std::span<const double> weights) const;

 private:
  /// Of an angle t, x cos t + y sin t + constant.
  struct Sinusoid {
    double x = 0;
    double y = 0;
    double constant = 0;
  };
  /// From this angle on, so much is added to a tree's projection, which is otherwise -r.
  struct Change {
    double cosine;
    double sine;
    Sinusoid added;
    Index tree;
  };
  /// Its angles count from the axis of its first split.
  struct Sector {
    std::array<SmallSplit, 2> splits;
    std::vector<Change> changes;
  };
  struct Direction {
    double angle = 0;
    /// The weighted sum of the projections, each plus its tree's radius.
    double projection = 0;
  };

  void add_tree(const Clades& tree, Index number);
  Direction best_in(const Sector& sector, std::span<const double> weights) const;

  Index leaves_;
  double cosine_;
  double sector_angle_;
  std::vector<Sector> sectors_;
  std::vector<double> radii_;
  /// Those of each tree in turn.
  std::vector<double> pendants_;
};

}  // namespace treeatlas::bhv
