#pragma once

// Kernels for maps that are fitted by moving points. Single precision is ample for a picture, and
// twice as fast.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "numeric/simd.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// Points with each axis in a padded row.
class Layout {
 public:
  /// All at the origin.
  Layout(std::size_t dimensions, std::size_t points)
      : dimensions_(dimensions), points_(points), values_(dimensions * padded<float>(points)) {}
  /// The first `dimensions` rows of `axes`, times `scale`.
  Layout(const Matrix& axes, std::size_t dimensions, double scale = 1);

  std::size_t dimensions() const { return dimensions_; }
  std::size_t points() const { return points_; }
  float* axis(std::size_t axis) { return values_.data() + axis * padded<float>(points_); }
  const float* axis(std::size_t axis) const {
    return values_.data() + axis * padded<float>(points_);
  }
  /// Sets `place` to a point's coordinates.
  void get(std::size_t point, float* place) const {
    for (std::size_t k = 0; k < dimensions_; ++k) place[k] = axis(k)[point];
  }
  Matrix to_matrix(double scale = 1) const;

 private:
  std::size_t dimensions_;
  std::size_t points_;
  AlignedVector<float> values_;
};

// Every array of floats with a value for each point is aligned and padded.

/// The distances from `place` to the first `count` points.
void distances_from(const Layout& layout, const float* place, std::size_t count, float* out);

/// Joins `point` to each earlier one by a spring with the rest length t and the length e. Returns
/// the sum of (e - t)^2, each over t if `relative`, and adds half its gradient to `gradient`. A
/// relative spring with t = 0 is left out. `scratch` has a value for each point.
double add_springs(const Layout& layout, std::size_t point, const float* rest, bool relative,
                   float* scratch, Layout& gradient);

/// Moves each point within `radius` of `point`, along the line from it, by the share `rate` of the
/// way to its `rest` distance.
void settle_around(Layout& layout, std::size_t point, const float* rest, float radius, float rate);

/// Lowers each of the first `count` gaps to that point's squared distance from `place`, if less.
/// Returns the position of the least.
std::size_t lower_gaps(const Layout& layout, const float* place, std::size_t count, float* gaps);

/// Some points in three dimensions, as one.
struct Mass {
  float x = 0;
  float y = 0;
  float z = 0;
  float points = 0;
};

/// With q = 1 / (1 + squared distance), sets the `force` on each of the points [begin, end) to the
/// sum over the masses of q^2 times its offset from them. Returns the sum of q. Both layouts have
/// three dimensions, and `begin` starts a vector.
double repel(const Layout& layout, std::size_t begin, std::size_t end, std::span<const Mass> masses,
             Layout& force);

/// Coordinates, and 0 for those that are not used.
using Position = std::array<float, 4>;

/// The sum over some of the `places` of a weight times q times the offset of `own` from them.
/// `others` are 4 times their positions. Both arrays are aligned and padded with zeros.
Position attract(std::span<const Position> places, std::size_t dimensions, const Position& own,
                 std::span<const std::int32_t> others, const float* weights);

}  // namespace treeatlas
