#pragma once

#include <span>
#include <vector>

#include "numeric/cone_distances.hpp"
#include "tree/clades.hpp"

namespace treeatlas::bhv {

/// Trees of up to `kMostExactLeaves`, whose space is their pendant lengths times a cone with a ray
/// for each split. Distances then need no search.
class SmallTrees {
 public:
  static SmallTrees in_bhv_space(std::span<const Clades> trees);
  /// They have total length 1.
  static SmallTrees in_projective_space(std::span<const Clades> trees, bool rooted);

  /// Each of `rows` against each of `cols`, row by row.
  void distances(std::span<const Index> rows, std::span<const Index> cols,
                 std::span<double> out) const;

 private:
  /// A unit of a split's length is `stretch` long, and compatible splits meet at this `cosine`.
  SmallTrees(std::span<const Clades> trees, double stretch, double cosine);

  std::vector<ConePoint> points_;
  double cosine_;
};

}  // namespace treeatlas::bhv
