#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "present/canvas.hpp"

namespace treeatlas {

/// Which parts of a tall picture are taken. Boxes are filed by the bands that they cross, so a
/// question costs only as much as its own band holds.
class FreeSpace {
 public:
  explicit FreeSpace(double height) : bands_(static_cast<std::size_t>(height / kBand) + 1) {}

  void take(const Box& box) {
    for (std::size_t band = band_of(box.top); band <= band_of(box.bottom); ++band)
      bands_[band].push_back(box);
  }

  bool is_free(const Box& box) const { return std::isinf(right_edge_within(box)); }

  /// The furthest right that anything which meets the box reaches, or minus infinity.
  double right_edge_within(const Box& box) const {
    double edge = -HUGE_VAL;
    for (std::size_t band = band_of(box.top); band <= band_of(box.bottom); ++band) {
      for (const Box& taken : bands_[band]) {
        if (taken.meets(box)) edge = std::max(edge, taken.right);
      }
    }
    return edge;
  }

 private:
  static constexpr double kBand = 16;

  std::size_t band_of(double y) const {
    return std::min(static_cast<std::size_t>(std::max(0.0, y) / kBand), bands_.size() - 1);
  }

  std::vector<std::vector<Box>> bands_;
};

}  // namespace treeatlas
