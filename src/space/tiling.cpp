#include "space/tiling.hpp"

#include <algorithm>

namespace treeatlas {
namespace {

/// A small set still gets enough tiles to share among threads.
std::size_t side_in_triangle(const Distances& distances) {
  constexpr std::size_t kFewestPieces = 4;
  constexpr std::size_t kSmallestSide = 16;
  return std::min(std::max(kSmallestSide, distances.size() / kFewestPieces + 1),
                  distances.tile_side());
}

/// The last of the increasing `starts` that is not above `value`.
std::size_t interval_of(std::span<const std::size_t> starts, std::size_t value) {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts, value) - starts.begin()) - 1;
}

}  // namespace

Tiling::Side::Side(std::vector<Index> points, std::size_t longest)
    : points_(std::move(points)), starts_{0} {
  const std::size_t count = (size() + longest - 1) / longest;
  for (std::size_t i = 1; i <= count; ++i) starts_.push_back(size() * i / count);
}

std::size_t Tiling::Side::piece_at(std::size_t position) const {
  return interval_of(starts_, position);
}

Tiling::Tiling(const Distances& distances)
    : is_triangle_(true),
      rows_(all_indices(distances.size()), side_in_triangle(distances)),
      cols_(rows_) {
  for (std::size_t i = 0; i < rows_.pieces(); ++i)
    add_band(cols_.pieces() - i - 1, rows_.length(i) * (cols_.size() - cols_.start(i + 1)));
  for (std::size_t i = 0; i < rows_.pieces(); ++i) add_band(1, rows_.length(i) * rows_.length(i));
}

Tiling::Tiling(const Distances& distances, std::vector<Index> rows, std::vector<Index> cols)
    : is_triangle_(false),
      rows_(std::move(rows), distances.tile_side()),
      cols_(std::move(cols), distances.tile_side()) {
  for (std::size_t i = 0; i < rows_.pieces(); ++i)
    add_band(cols_.pieces(), rows_.length(i) * cols_.size());
}

void Tiling::add_band(std::size_t tiles, std::size_t cells) {
  tiles_before_band_.push_back(tiles_before_band_.back() + tiles);
  cells_before_band_.push_back(cells_before_band_.back() + cells);
}

std::size_t Tiling::size() const { return tiles_before_band_.back(); }

std::size_t Tiling::number(std::size_t row_piece, std::size_t col_piece) const {
  if (!is_triangle_) return tiles_before_band_[row_piece] + col_piece;
  if (row_piece == col_piece) return tiles_before_band_[rows_.pieces() + row_piece];
  return tiles_before_band_[row_piece] + col_piece - row_piece - 1;
}

std::pair<std::size_t, std::size_t> Tiling::pieces_of(std::size_t tile) const {
  const std::size_t band = interval_of(tiles_before_band_, tile);
  if (band >= rows_.pieces()) return {band - rows_.pieces(), band - rows_.pieces()};
  return {band, (is_triangle_ ? band + 1 : 0) + tile - tiles_before_band_[band]};
}

Tile Tiling::tile(std::size_t row_piece, std::size_t col_piece) const {
  return {.rows = rows_.points().subspan(rows_.start(row_piece), rows_.length(row_piece)),
          .cols = cols_.points().subspan(cols_.start(col_piece), cols_.length(col_piece)),
          .out = {},
          .upper_only = is_triangle_ && row_piece == col_piece};
}

std::size_t Tiling::cells_in(std::size_t tile) const {
  const auto [i, j] = pieces_of(tile);
  return rows_.length(i) * cols_.length(j);
}

std::size_t Tiling::cells_before(std::size_t tile) const {
  if (tile == size()) return cells();
  const auto [i, j] = pieces_of(tile);
  if (is_triangle_ && i == j) return cells_before_band_[rows_.pieces() + i];
  const std::size_t left = cols_.start(is_triangle_ ? i + 1 : 0);
  return cells_before_band_[i] + rows_.length(i) * (cols_.start(j) - left);
}

}  // namespace treeatlas
