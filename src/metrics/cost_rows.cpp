#include "metrics/cost_rows.hpp"

#include <utility>

namespace treeatlas {

void CostRows::set_columns(std::span<const std::span<const Index>> columns, Index leaves,
                           std::size_t clades) {
  leaves_ = leaves;
  column_count_ = columns.size();
  sizes_.assign(padded<Cost>(columns.size()), 0);
  const std::size_t stride = width();
  Overlap* const overlaps = room_for(overlaps_, (leaves + clades) * stride);
  std::fill_n(overlaps, leaves * stride, 0);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    sizes_[j] = static_cast<Index>(columns[j].size());
    for (const Index leaf : columns[j]) overlaps[leaf * stride + j] = 1;
  }
  if (column_count_ <= kMostScoredOneByOne) return;

  // For a moment, `compatible_start_` says which sizes of column have been met.
  compatible_start_.assign(leaves, kUnknown);
  distinct_sizes_.clear();
  for (const Index size : sizes_) {
    if (std::exchange(compatible_start_[size], 0) == kUnknown) distinct_sizes_.push_back(size);
  }
  for (const Index size : distinct_sizes_) compatible_start_[size] = kUnknown;
  compatible_used_ = 0;
  by_size_.resize(leaves);
  conflicts_.resize(stride);
}

void CostRows::keep_compatible(Index x) {
  const std::size_t stride = width();
  compatible_start_[x] = compatible_used_;
  compatible_used_ += 2 * stride;
  Cost* const rows = room_for(compatible_, compatible_used_) + compatible_start_[x];
  for (std::size_t j = 0; j < stride; ++j) {
    const Compatible costs = by_size_[sizes_[j]];
    rows[j] = costs.if_disjoint;
    rows[stride + j] = costs.if_nested;
  }
}

}  // namespace treeatlas
