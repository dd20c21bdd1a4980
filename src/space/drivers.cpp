#include "treeatlas/space/drivers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "treeatlas/base/memory.hpp"

namespace treeatlas {
namespace {

/// Cuts `points` into near-equal pieces of at most `side`.
std::vector<std::span<const Index>> cut(std::span<const Index> points, std::size_t side) {
  const std::size_t count = (points.size() + side - 1) / side;
  std::vector<std::span<const Index>> pieces;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t begin = points.size() * i / count;
    pieces.push_back(points.subspan(begin, points.size() * (i + 1) / count - begin));
  }
  return pieces;
}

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
  // A small set still gets enough tiles to share among threads.
  constexpr std::size_t kFewestPieces = 4;
  constexpr std::size_t kSmallestSide = 16;
  const std::vector<Index> points = all_indices(distances.size());
  const std::size_t side = std::max(kSmallestSide, points.size() / kFewestPieces + 1);
  const auto pieces = cut(points, std::min(side, distances.tile_side()));

  // The diagonal tiles are half the work, so they go last, where they even out the threads.
  std::vector<std::pair<Index, Index>> tiles;
  for (std::size_t gap = pieces.size(); gap-- > 0;) {
    for (std::size_t i = 0; i + gap < pieces.size(); ++i) tiles.emplace_back(i, i + gap);
  }
  const auto compute_tile = [&](std::size_t index) {
    const auto [i, j] = tiles[index];
    const Tile tile{.rows = pieces[i], .cols = pieces[j], .out = {}, .upper_only = i == j};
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
  const auto row_pieces = cut(rows, distances.tile_side());
  const auto col_pieces = cut(cols, distances.tile_side());
  const auto compute_tile = [&](std::size_t index) {
    const Tile tile{.rows = row_pieces[index / col_pieces.size()],
                    .cols = col_pieces[index % col_pieces.size()],
                    .out = {}};
    const auto top = static_cast<std::size_t>(tile.rows.data() - rows.data());
    const auto left = static_cast<std::size_t>(tile.cols.data() - cols.data());
    compute(distances, tile, [&](std::size_t row, std::size_t col, double value) {
      matrix(top + row, left + col) = value;
    });
  };
  parallel_for(context, row_pieces.size() * col_pieces.size(), compute_tile, task);
  return matrix;
}

}  // namespace treeatlas
