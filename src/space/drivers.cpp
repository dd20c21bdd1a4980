#include "space/drivers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "space/tiling.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

/// Computes one tile and calls `store` with it.
template <typename Store>
void compute(const Distances& distances, Tile tile, const Store& store) {
  std::vector<double> values(tile.rows.size() * tile.cols.size());
  tile.out = values;
  distances.fill(tile);
  store(tile);
}

/// The cells of a row that have been filled.
std::span<const double> filled(const Tile& tile, std::size_t row) {
  return tile.out.subspan(row * tile.cols.size(), tile.cols.size()).subspan(tile.first_col(row));
}

/// Calls `store` with each tile of the upper triangle, from any thread. A tile's rows are
/// consecutive points, as are its columns.
template <typename Store>
void for_each_tile(const Distances& distances, const Context& context, std::string_view task,
                   const Store& store) {
  const Tiling tiling(distances);
  const std::size_t pieces = tiling.rows().pieces();
  // Along the diagonals, threads first touch different pages of the result. The main one is half
  // the work, so it goes last, where it evens out the threads.
  std::vector<std::pair<Index, Index>> tiles;
  for (std::size_t gap = pieces; gap-- > 0;) {
    for (std::size_t i = 0; i + gap < pieces; ++i) tiles.emplace_back(i, i + gap);
  }
  const auto compute_tile = [&](std::size_t index) {
    const auto [i, j] = tiles[index];
    compute(distances, tiling.tile(i, j), store);
  };
  parallel_for(context, tiles.size(), compute_tile, task);
}

}  // namespace

Matrix checked_matrix(std::size_t rows, std::size_t cols) {
  require_memory(static_cast<double>(rows) * static_cast<double>(cols) * sizeof(double),
                 fmt::format("a matrix of {} by {} distances", rows, cols),
                 "keep fewer trees with --thin");
  return {rows, cols};
}

DistanceMatrix all_pairs(const Distances& distances, const Context& context,
                         std::string_view task) {
  DistanceMatrix matrix(distances.size());
  all_pairs(distances, matrix.condensed(), context, task);
  return matrix;
}

void all_pairs(const Distances& distances, std::span<double> out, const Context& context,
               std::string_view task) {
  const std::size_t size = distances.size();
  prefer_huge_pages(out.data(), out.size_bytes());
  for_each_tile(distances, context, task, [&](const Tile& tile) {
    for (std::size_t row = 0; row < tile.rows.size() && !filled(tile, row).empty(); ++row) {
      const Index first = tile.cols[tile.first_col(row)];
      std::ranges::copy(filled(tile, row), &out[condensed_offset(size, tile.rows[row], first)]);
    }
  });
}

Matrix square_matrix(const Distances& distances, const Context& context, std::string_view task) {
  Matrix matrix = checked_matrix(distances.size(), distances.size());
  for_each_tile(distances, context, task, [&](const Tile& tile) {
    for (std::size_t row = 0; row < tile.rows.size(); ++row) {
      std::ranges::copy(filled(tile, row),
                        &matrix(tile.rows[row], tile.cols[0]) + tile.first_col(row));
    }
    // The tile is in the cache and the matrix is not, so it is the tile that is read crosswise.
    for (std::size_t col = 0; col < tile.cols.size(); ++col) {
      double* const mirror = &matrix(tile.cols[col], tile.rows[0]);
      const std::size_t rows = tile.upper_only ? col : tile.rows.size();
      for (std::size_t row = 0; row < rows; ++row) mirror[row] = tile.at(row, col);
    }
  });
  return matrix;
}

Matrix cross_pairs(const Distances& distances, std::span<const Index> rows,
                   std::span<const Index> cols, const Context& context, std::string_view task) {
  Matrix matrix = checked_matrix(rows.size(), cols.size());
  cross_pairs(distances, rows, cols, matrix.values(), context, task);
  return matrix;
}

void cross_pairs(const Distances& distances, std::span<const Index> rows,
                 std::span<const Index> cols, std::span<double> out, const Context& context,
                 std::string_view task) {
  const Tiling tiling(distances, {rows.begin(), rows.end()}, {cols.begin(), cols.end()});
  const auto compute_tile = [&](std::size_t index) {
    const auto [i, j] = tiling.pieces_of(index);
    const std::size_t top = tiling.rows().start(i);
    const std::size_t left = tiling.cols().start(j);
    compute(distances, tiling.tile(i, j), [&](const Tile& tile) {
      for (std::size_t row = 0; row < tile.rows.size(); ++row)
        std::ranges::copy(filled(tile, row), &out[(top + row) * cols.size() + left]);
    });
  };
  parallel_for(context, tiling.size(), compute_tile, task);
}

}  // namespace treeatlas
