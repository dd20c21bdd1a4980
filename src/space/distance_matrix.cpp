#include "space/distance_matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

DistanceMatrix::DistanceMatrix(std::size_t size) : size_(size) {
  const std::size_t pairs = size * (size - 1) / 2;
  require_memory(static_cast<double>(pairs) * sizeof(double),
                 fmt::format("a matrix of distances among {} trees", size),
                 "keep fewer with --thin, or compare them with a few using --against");
  values_ = std::make_unique_for_overwrite<double[]>(pairs);
}

void DistanceMatrix::fill(const Tile& tile) const {
  // Blocks of columns keep the strided reads below the diagonal within the cache.
  std::vector<std::size_t> col_starts(tile.cols.size());
  std::ranges::transform(tile.cols, col_starts.begin(), [&](Index b) { return offset(b, 0); });
  constexpr std::size_t kBlock = 128;
  for (std::size_t begin = 0; begin < tile.cols.size(); begin += kBlock) {
    const std::size_t end = std::min(tile.cols.size(), begin + kBlock);
    for (std::size_t row = 0; row < tile.rows.size(); ++row) {
      const Index a = tile.rows[row];
      const std::size_t row_start = offset(a, 0);
      double* const out = &tile.at(row, 0);
      for (std::size_t col = begin; col < end; ++col) {
        const Index b = tile.cols[col];
        out[col] = a == b ? 0 : values_[a < b ? row_start + b : col_starts[col] + a];
      }
    }
  }
}

Reindexed::Reindexed(std::shared_ptr<const Distances> source, std::vector<Index> source_of)
    : source_(std::move(source)), source_of_(std::move(source_of)) {}

void Reindexed::fill(const Tile& tile) const {
  const auto in_source = [&](std::span<const Index> points) {
    std::vector<Index> sources(points.size());
    std::ranges::transform(points, sources.begin(), [&](Index i) { return source_of_[i]; });
    return sources;
  };
  source_->fill({in_source(tile.rows), in_source(tile.cols), tile.out, tile.upper_only});
}

}  // namespace treeatlas
