#pragma once

// With five leaves or fewer, projective space is a flat space times a cone. The flat part is the
// pendant lengths less their mean. The cone is the internal edges, each of which takes its length
// from the P pendant edges alike: so a change v has squared length |v|^2 + (sum of v)^2 / P, and
// the axes of two compatible splits meet at the angle acos(1 / (P + 1)).

#include <span>
#include <vector>

#include "numeric/cone_distances.hpp"
#include "tree/clades.hpp"

namespace treeatlas::bhv {

/// A split as a bit for each leaf of the side without the last.
using SmallSplit = unsigned;

SmallSplit small_split(std::span<const Index> leaves);
constexpr bool are_compatible(SmallSplit a, SmallSplit b) {
  return (a & b) == 0 || (a & b) == a || (a & b) == b;
}

/// The cosine of the angle between the axes of compatible splits in projective space.
double projective_cosine(Index leaves, bool rooted);
/// Between two trees of total length 1. For many pairs `SmallTrees` is quicker.
double small_projective_distance(const Clades& a, const Clades& b, bool rooted);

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
  explicit SmallTrees(double cosine) : cosine_(cosine) {}

  std::vector<ConePoint> points_;
  double cosine_;
};

}  // namespace treeatlas::bhv
