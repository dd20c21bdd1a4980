#pragma once

// Distances in a flat space times a cone. The cone is made of equal sectors, of a right angle at
// most, that are glued along up to 64 rays. No two rays are over two sectors apart.

#include <array>
#include <cstdint>
#include <span>

namespace treeatlas {

struct ConePoint {
  std::array<double, 5> flat{};
  /// From the apex.
  double radius = 0;

  /// The point as seen from a ray that bounds its sector.
  struct View {
    double along = 0;
    double across = 0;
    /// The ray's bit, and those of the rays that share a sector with it.
    std::uint64_t ray = 0;
    std::uint64_t neighbours = 0;
  };
  /// Equal for a point on a ray.
  std::array<View, 2> views{};
};

/// Each of `rows` against each of `cols`, row by row. `cosine` is that of a sector's angle.
void cone_distances(std::span<const ConePoint> rows, std::span<const ConePoint> cols, double cosine,
                    std::span<double> out);

}  // namespace treeatlas
