#include "space/drivers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "space/shared_tiles.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas::drivers_test {
namespace {

/// A distance that names its pair.
class PairCodes final : public Distances {
 public:
  explicit PairCodes(std::size_t size) : size_(size) {}
  static double code(Index a, Index b) {
    return a == b ? 0 : 1000.0 * std::min(a, b) + std::max(a, b);
  }

  std::size_t size() const override { return size_; }
  std::size_t tile_side() const override { return 7; }
  void fill(const Tile& tile) const override {
    for (std::size_t row = 0; row < tile.rows.size(); ++row) {
      for (std::size_t col = tile.first_col(row); col < tile.cols.size(); ++col) {
        tile.at(row, col) = code(tile.rows[row], tile.cols[col]);
      }
    }
  }

 private:
  std::size_t size_;
};

TEST(Drivers, PutEveryPairInItsPlace) {
  for (const Index size : {1, 2, 7, 8, 45}) {
    const DistanceMatrix condensed = all_pairs(PairCodes(size));
    const Matrix square = square_matrix(condensed);
    std::vector<double> in_order;
    for (Index a = 0; a < size; ++a) {
      for (Index b = 0; b < size; ++b) {
        EXPECT_EQ(square(a, b), PairCodes::code(a, b));
        if (a < b) in_order.push_back(PairCodes::code(a, b));
      }
    }
    EXPECT_TRUE(std::ranges::equal(condensed.condensed(), in_order));
  }
}

TEST(Drivers, CrossAnyTwoListsThroughAView) {
  const std::vector<Index> source_of{4, 4, 0, 9, 2, 7, 1, 3, 8, 5, 6};
  const Reindexed view(std::make_shared<PairCodes>(10), source_of);
  const std::vector<Index> rows{3, 0};
  const std::vector<Index> cols = all_indices(view.size());
  const Matrix matrix = cross_pairs(view, rows, cols);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const Index col : cols) {
      EXPECT_EQ(matrix(row, col), PairCodes::code(source_of[rows[row]], source_of[col]));
    }
  }
}

TEST(Drivers, RefuseAMatrixThatCannotFit) {
  EXPECT_THROW(all_pairs(PairCodes(100'000'000)), InputError);
}

TEST(Tiling, NumbersItsTilesAndCellsWithoutGaps) {
  for (const Index size : {1, 7, 8, 45}) {
    const PairCodes codes(size);
    for (const Tiling& tiling : {Tiling(codes), Tiling(codes, {0}, all_indices(size)),
                                 Tiling(codes, all_indices(size), all_indices(size))}) {
      std::size_t cells = 0;
      for (std::size_t tile = 0; tile < tiling.size(); ++tile) {
        const auto [i, j] = tiling.pieces_of(tile);
        EXPECT_EQ(tiling.number(i, j), tile);
        EXPECT_EQ(tiling.cells_before(tile), cells);
        cells += tiling.tile(i, j).rows.size() * tiling.tile(i, j).cols.size();
      }
      EXPECT_EQ(tiling.cells(), cells);
    }
  }
}

class TilesByNumber final : public TileKeeper {
 public:
  bool has(std::size_t tile) const override { return had.contains(tile); }
  void keep(std::size_t tile, std::span<const double> cells) override {
    const std::scoped_lock lock(mutex_);
    EXPECT_TRUE(kept.emplace(tile, std::vector(cells.begin(), cells.end())).second);
    kept_one.store(true);
    kept_one.notify_all();
  }

  std::set<std::size_t> had;
  std::map<std::size_t, std::vector<double>> kept;
  std::atomic<bool> kept_one = false;

 private:
  std::mutex mutex_;
};

/// Its one helper works on the thread that serves it.
class TeamOfTwo final : public Team {
 public:
  explicit TeamOfTwo(const TiledPairs& helpers) : helpers_(helpers) {}

  std::size_t size() const override { return 2; }
  bool leads() const override { return true; }
  unsigned threads() const override { return 1; }
  std::string ask(std::string_view request) override { return answer_(request); }
  void serve(const std::function<std::string(std::string_view)>& answer) override {
    answer_ = answer;
    help_with_tiles(helpers_, *this);
  }

 private:
  const TiledPairs& helpers_;
  std::function<std::string(std::string_view)> answer_;
};

TiledPairs tiled_codes(std::uint64_t key) {
  return {std::make_unique<PairCodes>(100), Tiling(PairCodes(100)), [=] { return key; }};
}

TEST(SharedTiles, AHelperAndItsLeaderFillEachMissingTileOnce) {
  const TiledPairs pairs = tiled_codes(1);
  TilesByNumber tiles;
  tiles.had = {0, 5, 6, 40, pairs.tiling.size() - 1};
  TeamOfTwo team(pairs);
  // The leader holds back until the helper has delivered.
  const Context waiting{.should_stop = [&] {
    tiles.kept_one.wait(false);
    return false;
  }};
  fill_tiles(pairs, tiles, waiting, &team);
  EXPECT_EQ(tiles.kept.size() + tiles.had.size(), pairs.tiling.size());
  for (const auto& [number, cells] : tiles.kept) {
    EXPECT_FALSE(tiles.has(number));
    const auto [i, j] = pairs.tiling.pieces_of(number);
    const Tile tile = pairs.tiling.tile(i, j);
    std::vector<double> expected;
    for (const Index row : tile.rows) {
      for (const Index col : tile.cols) expected.push_back(PairCodes::code(row, col));
    }
    EXPECT_EQ(cells, expected);
  }
}

TEST(SharedTiles, AHelperWithAnotherKeyIsRefused) {
  const TiledPairs others = tiled_codes(2);
  TeamOfTwo team(others);
  TilesByNumber tiles;
  EXPECT_THROW(fill_tiles(tiled_codes(1), tiles, {}, &team), InputError);
}

}  // namespace
}  // namespace treeatlas::drivers_test
