#include "stats/chain_squares.hpp"

#include <algorithm>
#include <cmath>

namespace treeatlas {
namespace {

/// Pairs at the positions `row`, `row + step`... and `col`, `col + step`..., as far as their lags
/// are from `shortest` to `longest`. All of these are multiples of `step` apart.
struct Block {
  std::size_t row = 0;
  std::size_t col = 0;
  std::size_t step = 1;
  std::size_t shortest = 1;
  std::size_t longest = 0;
};

class Summer {
 public:
  Summer(const Distances& distances, std::span<const Index> chain, std::size_t stride)
      : distances_(distances),
        chain_(chain),
        stride_(stride),
        side_(distances.tile_side()),
        near_(stride == 1 ? chain.size() : stride * std::max(kNearStrides, kNearLags / stride)),
        weights_(chain.size()) {
    for (std::size_t lag = 1; lag < weights_.size(); ++lag)
      weights_[lag] = lag < near_ ? 1 : static_cast<double>(lag % stride == 0 ? stride : 0);
    if (near_ < weights_.size()) weights_[near_] = static_cast<double>(stride + 1) / 2;
  }

  std::vector<Block> blocks() const {
    const std::size_t size = chain_.size();
    std::vector<Block> all;
    for (std::size_t row = 0; row < size; row += side_) {
      for (std::size_t col = row; col < std::min(size, row + side_ + near_ - 1); col += side_)
        all.push_back({row, col, 1, 1, near_ - 1});
    }
    for (std::size_t start = 0; near_ < size && start < stride_; ++start) {
      for (std::size_t row = start; row < size; row += side_ * stride_) {
        for (std::size_t col = row; col < size; col += side_ * stride_)
          all.push_back({row, col, stride_, near_, size});
      }
    }
    return all;
  }

  /// The block's own sums, by column, by row and by diagonal from the bottom left.
  ChainSquares sum(const Block& block) const {
    const std::vector<Index> rows = points(block.row, block.step);
    const std::vector<Index> cols = points(block.col, block.step);
    std::vector<double> values(rows.size() * cols.size());
    const Tile tile{rows, cols, values, block.row == block.col};
    distances_.fill(tile);
    ChainSquares part{std::vector<double>(cols.size()), std::vector<double>(rows.size()),
                      std::vector<double>(side_ + cols.size())};
    const std::size_t gap = (block.col - block.row) / block.step;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::size_t begin = std::max(row + block.shortest / block.step, gap) - gap;
      const std::size_t end = std::max(row + block.longest / block.step + 1, gap) - gap;
      double total = 0;
      for (std::size_t col = begin; col < std::min(end, cols.size()); ++col) {
        const double square = tile.at(row, col) * tile.at(row, col);
        const double weighted = square * weights_[(gap + col - row) * block.step];
        total += weighted;
        part.earlier[col] += weighted;
        part.by_lag[side_ + col - row] += square;
      }
      part.later[row] = total;
    }
    return part;
  }

  void add(const Block& block, const ChainSquares& part, ChainSquares& sums) const {
    for (std::size_t i = 0; i < part.earlier.size(); ++i)
      sums.earlier[block.col + i * block.step] += part.earlier[i];
    for (std::size_t i = 0; i < part.later.size(); ++i)
      sums.later[block.row + i * block.step] += part.later[i];
    const std::size_t gap = (block.col - block.row) / block.step;
    for (std::size_t i = side_ - std::min(side_, gap); i < part.by_lag.size(); ++i)
      sums.by_lag[(gap + i - side_) * block.step] += part.by_lag[i];
  }

  /// Scales each point's sums to its true number of pairs, and fills in the lags passed over.
  void complete(ChainSquares& sums) const {
    const std::size_t size = chain_.size();
    const auto mean_at = [&](std::size_t lag) {
      return sums.by_lag[lag] / static_cast<double>(size - lag);
    };
    double weight = 0;
    for (std::size_t lag = 1; lag < size; ++lag) {
      weight += weights_[lag];
      sums.earlier[lag] *= static_cast<double>(lag) / weight;
      sums.later[size - 1 - lag] *= static_cast<double>(lag) / weight;
      if (weights_[lag] > 0) continue;
      const std::size_t below = lag - lag % stride_;
      const std::size_t above = below + stride_ < size ? below + stride_ : below;
      const double along = static_cast<double>(lag - below) / static_cast<double>(stride_);
      sums.by_lag[lag] =
          std::lerp(mean_at(below), mean_at(above), along) * static_cast<double>(size - lag);
    }
  }

 private:
  /// Short lags reach about the larger of these.
  static constexpr std::size_t kNearLags = 128;
  static constexpr std::size_t kNearStrides = 2;

  std::vector<Index> points(std::size_t first, std::size_t step) const {
    std::vector<Index> found;
    for (std::size_t i = first; i < chain_.size() && found.size() < side_; i += step)
      found.push_back(chain_[i]);
    return found;
  }

  const Distances& distances_;
  std::span<const Index> chain_;
  std::size_t stride_;
  std::size_t side_;
  /// Every lag below this is measured.
  std::size_t near_;
  /// How many lags each one stands for.
  std::vector<double> weights_;
};

}  // namespace

ChainSquares chain_squares(const Distances& distances, std::span<const Index> chain,
                           std::size_t stride, const Context& context) {
  constexpr std::size_t kBlocksPerRound = 256;
  const Summer summer(distances, chain, stride);
  const std::vector<Block> blocks = summer.blocks();
  const std::vector<double> zeros(chain.size());
  ChainSquares sums{zeros, zeros, zeros};
  for (std::size_t first = 0; first < blocks.size(); first += kBlocksPerRound) {
    std::vector<ChainSquares> parts(std::min(kBlocksPerRound, blocks.size() - first));
    parallel_for(context, parts.size(),
                 [&](std::size_t i) { parts[i] = summer.sum(blocks[first + i]); });
    for (std::size_t i = 0; i < parts.size(); ++i) summer.add(blocks[first + i], parts[i], sums);
    context.progress("autocorrelation", first + parts.size(), blocks.size());
  }
  summer.complete(sums);
  return sums;
}

}  // namespace treeatlas
