#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "treeatlas/space/distances.hpp"

namespace treeatlas {

/// How a matrix of distances is cut into tiles. A distance may depend on its tile in the last
/// digits, so every way of working a matrix out starts from this cut, which the data alone fix.
class Tiling {
 public:
  /// Points cut into pieces of nearly equal size.
  class Side {
   public:
    Side(std::vector<Index> points, std::size_t longest);

    std::span<const Index> points() const { return points_; }
    std::size_t size() const { return points_.size(); }
    std::size_t pieces() const { return starts_.size() - 1; }
    /// The position of a piece's first point; for `pieces()`, the size.
    std::size_t start(std::size_t piece) const { return starts_[piece]; }
    std::size_t length(std::size_t piece) const { return starts_[piece + 1] - starts_[piece]; }
    std::size_t piece_at(std::size_t position) const;

   private:
    std::vector<Index> points_;
    std::vector<std::size_t> starts_;
  };

  /// All pairs: the tiles above the diagonal, and those on it.
  explicit Tiling(const Distances& distances);
  /// Each of `rows` against each of `cols`.
  Tiling(const Distances& distances, std::vector<Index> rows, std::vector<Index> cols);

  bool is_triangle() const { return is_triangle_; }
  const Side& rows() const { return rows_; }
  const Side& cols() const { return cols_; }

  /// Tiles are numbered row by row, except that those on a triangle's diagonal come last. They are
  /// half the work, so there they even out the threads.
  std::size_t size() const;
  std::size_t number(std::size_t row_piece, std::size_t col_piece) const;
  std::pair<std::size_t, std::size_t> pieces_of(std::size_t tile) const;
  /// Its `out` is empty.
  Tile tile(std::size_t row_piece, std::size_t col_piece) const;

  std::size_t cells_in(std::size_t tile) const;
  /// In the tiles of lower number. A tile on the diagonal counts as a whole square.
  std::size_t cells_before(std::size_t tile) const;
  std::size_t cells() const { return cells_before_band_.back(); }

 private:
  void add_band(std::size_t tiles, std::size_t cells);

  bool is_triangle_;
  Side rows_;
  Side cols_;
  /// A band is a row of tiles, or after those one tile of the diagonal.
  std::vector<std::size_t> tiles_before_band_{0};
  std::vector<std::size_t> cells_before_band_{0};
};

}  // namespace treeatlas
