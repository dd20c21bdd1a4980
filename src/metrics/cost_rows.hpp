#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "numeric/overlaps.hpp"

namespace treeatlas {

/// Finds the costs of pairing clades, which are the rows, with some others, which are the columns.
/// Most pairs are disjoint or nested, and then the cost depends on the two sizes alone. So a row is
/// mostly copied from two that are kept for its size, and only its conflicts are scored.
class CostRows {
 public:
  /// Each of the `columns` is a list of leaves. There is room for the overlaps of so many `clades`.
  void set_columns(std::span<const std::span<const Index>> columns, Index leaves,
                   std::size_t clades);

  /// The number of columns, with the empty ones that pad a row.
  std::size_t width() const { return sizes_.size(); }
  const Index* sizes() const { return sizes_.data(); }
  const Overlap* overlaps_of(std::size_t clade) const {
    return &overlaps_[(leaves_ + clade) * width()];
  }

  /// A clade's `children` are leaves and earlier clades, numbered as in `Clades`.
  void find_overlaps(std::size_t clade, std::span<const Index> children) {
    sum_rows(overlaps_.data(), children, width(), &overlaps_[(leaves_ + clade) * width()]);
  }
  /// Gives a clade the overlaps of one with no leaves.
  void make_empty(std::size_t clade) {
    std::fill_n(&overlaps_[(leaves_ + clade) * width()], width(), 0);
  }

  /// Writes the row of a clade of x leaves, whose overlaps have been found. `cost(x, y, overlap)`
  /// is that of a column of y leaves, and must be the same since `set_columns`.
  template <typename CostOf>
  void find_costs(std::size_t clade, Index x, const CostOf& cost, Cost* out) {
    const Overlap* const overlaps = overlaps_of(clade);
    const Index* const ys = sizes();
    if (const std::size_t columns = column_count_; columns <= kMostScoredOneByOne) {
      for (std::size_t j = 0; j < columns; ++j) out[j] = cost(x, ys[j], overlaps[j]);
      return;
    }
    if (compatible_start_[x] == kUnknown) {
      for (const Index y : distinct_sizes_) {
        by_size_[y] = {x + y < leaves_ ? cost(x, y, 0) : 0, cost(x, y, std::min(x, y))};
      }
      keep_compatible(x);
    }
    const Cost* const compatible = &compatible_[compatible_start_[x]];
    const std::size_t count = choose_costs(overlaps, x, ys, {compatible, compatible + width()},
                                           width(), out, conflicts_.data());
    for (const Index j : std::span(conflicts_).first(count)) out[j] = cost(x, ys[j], overlaps[j]);
  }

 private:
  static constexpr std::size_t kUnknown = SIZE_MAX;
  /// With so few columns, the rows kept for each size do not repay their making.
  static constexpr std::size_t kMostScoredOneByOne = 40;

  struct Compatible {
    Cost if_disjoint;
    Cost if_nested;
  };

  /// Spreads `by_size_` over the columns, as the two rows for clades of x leaves.
  void keep_compatible(Index x);

  Index leaves_ = 0;
  std::size_t column_count_ = 0;
  AlignedVector<Index> sizes_;
  std::vector<Index> distinct_sizes_;
  /// A row for each leaf, and then for each clade.
  AlignedVector<Overlap> overlaps_;
  /// For each size of column, its costs with the size of row in hand.
  std::vector<Compatible> by_size_;
  /// For each size of row, where its two rows are in `compatible_`.
  std::vector<std::size_t> compatible_start_;
  AlignedVector<Cost> compatible_;
  std::size_t compatible_used_ = 0;
  std::vector<Index> conflicts_;
};

}  // namespace treeatlas
