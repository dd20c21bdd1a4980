#pragma once

// With five leaves or fewer, projective space is a flat space times a cone. The flat part is the
// pendant lengths less their mean. The cone is the internal edges, each of which takes its length
// from the P pendant edges alike: so a change v has squared length |v|^2 + (sum of v)^2 / P, and
// the axes of two compatible splits meet at the angle acos(1 / (P + 1)).

#include <array>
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

/// The internal edges of a tree, in polar form.
struct Ray {
  double radius = 0;
  /// Its splits, which may be the same one twice, and its angle from each one's axis.
  std::array<SmallSplit, 2> splits{};
  std::array<double, 2> angles{};
};

/// The cone in terms of angles, which the search for a mean needs, and which serve a single pair of
/// trees with no preparation. For many pairs `SmallTrees` is far quicker, as it needs no sines.
class SmallCone {
 public:
  explicit SmallCone(Index pendants);

  /// The angle between the axes of compatible splits.
  double theta() const { return theta_; }
  /// The length in this space of a unit along an axis.
  double stretch() const { return stretch_; }
  Ray ray_of(const Clades& tree) const;
  /// Around the cone; at most pi.
  double angle(const Ray& a, const Ray& b) const;
  /// The length of the edge opposite to an angle, in a ray of this radius.
  double edge_length(double radius, double angle_to_other) const;

 private:
  double theta_;
  double stretch_;
};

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
