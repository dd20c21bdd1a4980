#include "metrics/match_sweep.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace treeatlas {

SweepProblem::SweepProblem(const CompatibleCostTable& table, Index columns, bool pair_equal)
    : table_(&table),
      column_count_(columns),
      pair_equal_(pair_equal),
      mean_prices_(columns),
      conflicts_(columns),
      rows_(columns + 1),
      cols_(padded<Index>(columns + 1)),
      is_paired_(columns + 1),
      cost_rows_(columns),
      selected_(columns * padded<Cost>(columns)),
      prices_(padded<Cost>(columns)) {}

std::span<float> SweepProblem::set_tree(const Clades& tree, std::span<const SplitId> ids) {
  ids_ = ids;
  std::vector<Index> chosen = all_indices(ids.size());
  chosen.resize(column_count_, kNone);
  columns_.assign(tree, chosen);
  tree.find_positions(positions_);
  columns_.mark_leaves(positions_, room_for(overlaps_, positions_.size() * columns_.width()));
  room_for(compatible_, 2 * positions_.size() * columns_.width());
  has_compatible_.assign(positions_.size(), 0);
  solves_ = 0;
  return mean_prices_;
}

void SweepProblem::set_block(const TreeBlock& block) {
  block_ = &block.hierarchy;
  rows_found_ = 0;
  room_for(overlaps_, (positions_.size() + block_->clade_count()) * columns_.width());
  room_for(costs_, block_->clade_count() * columns_.width());
  equal_column_.assign(block_->clade_count(), column_count_);
  for (Index col = 0; pair_equal_ && col < ids_.size(); ++col) {
    const auto found = block.clade_of_id.find(ids_[col]);
    if (found != block.clade_of_id.end()) equal_column_[found->second] = col;
  }
}

CompatibleCosts SweepProblem::compatible_costs(Index size) {
  const std::size_t width = columns_.width();
  Cost* const if_disjoint = compatible_.data() + 2 * width * size;
  Cost* const if_nested = if_disjoint + width;
  if (std::exchange(has_compatible_[size], 1) == 0) {
    const CompatibleCostTable::Entry* const entries = table_->row(size);
    const Index* const sizes = columns_.sizes();
    for (std::size_t j = 0; j < width; ++j) {
      const CompatibleCostTable::Entry entry = entries[sizes[j]];
      if_disjoint[j] = entry.if_disjoint;
      if_nested[j] = entry.if_nested;
    }
  }
  return {if_disjoint, if_nested};
}

/// Finds a clade's overlaps and its costs with compatible columns; returns the other columns.
std::span<const Index> SweepProblem::start_row(std::size_t clade) {
  const std::size_t width = columns_.width();
  sum_rows(overlaps_.data(), block_->children_of(clade), width, overlaps_of(clade));
  if (equal_column_[clade] != column_count_) return {};
  const auto size = static_cast<Index>(block_->leaves[clade].size());
  return {conflicts_.data(),
          choose_costs(overlaps_of(clade), size, columns_.sizes(), compatible_costs(size), width,
                       costs_.data() + clade * width, conflicts_.data())};
}

/// Fills `rows_` and `cols_` without a branch on the data, and returns their common length.
std::size_t SweepProblem::list_unpaired(std::size_t tree) {
  const std::span<const Index> clades = block_->clades_of(tree);
  const std::size_t splits = clades.size() - 1;
  const std::size_t columns = std::max(splits, ids_.size());
  const Index spare = column_count_;
  const Index* const equal_column = equal_column_.data();
  std::uint8_t* const is_paired = is_paired_.data();
  Index* const rows = rows_.data();
  Index* const cols = cols_.data();
  std::fill_n(is_paired, columns, 0);
  std::size_t row_count = 0;
  for (const Index clade : clades.first(splits)) {
    const Index col = equal_column[clade];
    rows[row_count] = clade;
    row_count += col == spare ? 1 : 0;
    is_paired[col] = 1;
  }
  std::size_t col_count = 0;
  for (Index col = 0; col < columns; ++col) {
    cols[col_count] = col;
    col_count += 1U - is_paired[col];
  }
  std::fill(rows + row_count, rows + col_count, kNone);
  return col_count;
}

std::span<const Index> SweepProblem::solve(std::size_t tree) {
  static constexpr std::array<Index, 1> kOnlyRow{0};
  constexpr float kWeight = 0.15F;  // of the latest solve in the running mean of prices
  const std::size_t size = list_unpaired(tree);
  if (size <= 1) return std::span(kOnlyRow).first(size);

  const std::span<const Index> cols(cols_.data(), size);
  const std::span<const Cost*> rows(cost_rows_.data(), size);
  for (std::size_t i = 0; i < size; ++i) {
    rows[i] = rows_[i] == kNone ? compatible_costs(0).if_disjoint
                                : costs_.data() + rows_[i] * columns_.width();
  }
  if (cols.back() >= size) {
    select_columns(rows, cols, selected_.data(), padded<Cost>(size));
    for (std::size_t i = 0; i < size; ++i) rows[i] = selected_.data() + i * padded<Cost>(size);
  }

  float least = mean_prices_[cols.front()];
  float before = 0;
  for (const Index col : cols) {
    least = std::min(least, mean_prices_[col]);
    before += mean_prices_[col];
  }
  for (std::size_t i = 0; i < size; ++i) {
    const float price = std::min(mean_prices_[cols[i]] - least, static_cast<float>(kLargestCost));
    prices_[i] = static_cast<Cost>(static_cast<std::int32_t>(price)) & ~Cost{1};
  }
  const std::span<const Index> row_of = solver_.solve(rows, prices_.data());

  // Prices matter only up to a constant, so the new ones are first moved to the old ones' mean.
  const auto after = std::accumulate(prices_.data(), prices_.data() + size, std::int64_t{0});
  const float shift = (before - static_cast<float>(after)) / static_cast<float>(size);
  const float weight = std::max(kWeight, 1.0F / static_cast<float>(++solves_));
  for (std::size_t i = 0; i < size; ++i) {
    float& mean = mean_prices_[cols[i]];
    mean += weight * (static_cast<float>(static_cast<std::int32_t>(prices_[i])) + shift - mean);
  }
  return row_of;
}

}  // namespace treeatlas
