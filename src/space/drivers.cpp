#include "treeatlas/space/drivers.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "treeatlas/base/memory.hpp"
#include "treeatlas/space/tiling.hpp"

namespace treeatlas {
namespace {

/// Computes one tile and calls `store(row, col, distance)` with positions within the tile.
template <typename Store>
void compute(const Distances& distances, Tile tile, const Store& store) {
  std::vector<double> values(tile.rows.size() * tile.cols.size());
  tile.out = values;
  distances.fill(tile);
  for (std::size_t row = 0; row < tile.rows.size(); ++row) {
    for (std::size_t col = tile.first_col(row); col < tile.cols.size(); ++col) {
      store(row, col, tile.at(row, col));
    }
  }
}

/// Calls `store(low, high, distance)` once for every pair, from any thread.
template <typename Store>
void for_each_pair(const Distances& distances, const Context& context, std::string_view task,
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
    const Tile tile = tiling.tile(i, j);
    compute(distances, tile, [&](std::size_t row, std::size_t col, double value) {
      store(tile.rows[row], tile.cols[col], value);
    });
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
  for_each_pair(distances, context, task, [&](Index low, Index high, double value) {
    out[condensed_offset(size, low, high)] = value;
  });
}

Matrix square_matrix(const Distances& distances, const Context& context, std::string_view task) {
  Matrix matrix = checked_matrix(distances.size(), distances.size());
  for_each_pair(distances, context, task,
                [&](Index a, Index b, double value) { matrix(a, b) = matrix(b, a) = value; });
  return matrix;
}

Matrix cross_pairs(const Distances& distances, std::span<const Index> rows,
                   std::span<const Index> cols, const Context& context, std::string_view task) {
  Matrix matrix = checked_matrix(rows.size(), cols.size());
  const Tiling tiling(distances, {rows.begin(), rows.end()}, {cols.begin(), cols.end()});
  const auto compute_tile = [&](std::size_t index) {
    const auto [i, j] = tiling.pieces_of(index);
    const std::size_t top = tiling.rows().start(i);
    const std::size_t left = tiling.cols().start(j);
    compute(distances, tiling.tile(i, j), [&](std::size_t row, std::size_t col, double value) {
      matrix(top + row, left + col) = value;
    });
  };
  parallel_for(context, tiling.size(), compute_tile, task);
  return matrix;
}

}  // namespace treeatlas
