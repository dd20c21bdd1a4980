#pragma once

#include <functional>
#include <memory>
#include <span>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// The middle of some of a set's points: their mean, or one of them.
class Centre {
 public:
  Centre() = default;
  Centre(const Centre&) = delete;
  Centre& operator=(const Centre&) = delete;
  virtual ~Centre() = default;

  /// Sets `out[i]` to the distance to `points[i]`.
  virtual void distances_to(std::span<const Index> points, std::span<double> out) const = 0;
  /// `other` is from the same `CentreFinder`.
  virtual double distance_to(const Centre& other) const = 0;

  /// The weighted mean of the squared distances to the points.
  double variance(std::span<const double> weights) const;
};

/// Finds the centre under a weight for each point. `near`, which may be null, is the centre under
/// similar weights, and lets a search be shortened. Thread-safe.
using CentreFinder =
    std::function<std::unique_ptr<Centre>(std::span<const double> weights, const Centre* near)>;

}  // namespace treeatlas
