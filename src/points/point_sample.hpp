#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/random.hpp"

namespace treeatlas {

/// Some of the distinct trees of a set, which stand for them all.
struct PointSample {
  /// In increasing order.
  std::vector<Index> points;
  /// For each, the number of trees and the share of the weight that it stands for.
  std::vector<std::size_t> counts;
  std::vector<double> shares;

  /// Those at these positions.
  PointSample part(std::span<const Index> positions) const {
    return {pick(points, positions), pick(counts, positions), pick(shares, positions)};
  }
};

/// `size` of `all` the points. Those with 1% of the trees or of the weight are
/// always in and stand for themselves; a uniform choice of the others stands for those equally.
PointSample draw_points(const PointSample& all, std::size_t size, RandomStream random);

}  // namespace treeatlas
