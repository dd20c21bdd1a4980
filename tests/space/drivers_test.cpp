#include "treeatlas/space/drivers.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "treeatlas/base/error.hpp"

namespace treeatlas {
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

}  // namespace
}  // namespace treeatlas
