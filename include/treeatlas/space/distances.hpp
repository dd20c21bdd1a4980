#pragma once

// All that statistics know of a metric: the distances among points, and the centres of sets of
// them.

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// A block of pairs, and where their distances go.
struct Tile {
  std::span<const Index> rows;
  std::span<const Index> cols;
  /// `rows.size() * cols.size()` values, row by row.
  std::span<double> out;
  /// Rows and columns are the same points, and only the cells above the diagonal will be read.
  bool upper_only = false;

  double& at(std::size_t row, std::size_t col) const { return out[row * cols.size() + col]; }
  /// The first column of `row` that must be filled.
  std::size_t first_col(std::size_t row) const { return upper_only ? row + 1 : 0; }

  /// Fills the tile one pair at a time with `distance(row's point, column's point)`.
  template <typename Distance>
  void fill_with(const Distance& distance) const {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t col = first_col(row); col < cols.size(); ++col)
        at(row, col) = distance(rows[row], cols[col]);
    }
  }
};

/// Distances among some points: the one boundary between metrics and statistics.
class Distances {
 public:
  Distances() = default;
  Distances(const Distances&) = default;
  Distances(Distances&&) = default;
  Distances& operator=(const Distances&) = default;
  Distances& operator=(Distances&&) = default;
  virtual ~Distances() = default;

  virtual std::size_t size() const = 0;
  /// Thread-safe. An undefined distance is `kNA`.
  virtual void fill(const Tile& tile) const = 0;
  /// The side of tile that this works best with. It must not depend on the thread count.
  virtual std::size_t tile_side() const { return 128; }

  /// One distance. Use the drivers for many.
  double operator()(Index a, Index b) const {
    double value = 0;
    fill({.rows = {&a, 1}, .cols = {&b, 1}, .out = {&value, 1}});
    return value;
  }
};

/// The distances among some of a set's points, numbered as they are listed.
using PrepareDistances = std::function<std::shared_ptr<const Distances>(std::span<const Index>)>;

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
