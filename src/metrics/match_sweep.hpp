#pragma once

// Matches one tree, whose splits are the columns, with many others. Each distinct split of the
// others gets its row of costs once, and each solve starts from the prices of those before it.

#include <cstddef>
#include <span>
#include <vector>

#include "metrics/hierarchies.hpp"
#include "metrics/pair_matcher.hpp"

namespace treeatlas {

/// The costs of pairing compatible clades, which depend on their two sizes alone.
class CompatibleCostTable {
 public:
  template <typename Score>
  CompatibleCostTable(const Score& score, const CostScale& scale, Index leaves)
      : leaves_(leaves), costs_(std::size_t{leaves} * leaves) {
    for (Index x = 0; x < leaves; ++x) {
      for (Index y = 0; y < leaves; ++y) {
        Entry& entry = costs_[std::size_t{x} * leaves + y];
        entry.if_disjoint = x + y < leaves ? scale(score.score(x, y, 0)) : 0;
        entry.if_nested = scale(score.score(x, y, std::min(x, y)));
      }
    }
  }

  struct Entry {
    Cost if_disjoint;
    Cost if_nested;
  };
  const Entry* row(Index size) const { return costs_.data() + std::size_t{size} * leaves_; }

 private:
  Index leaves_;
  std::vector<Entry> costs_;
};

/// The part of a sweep that is the same for every score.
class SweepProblem {
 public:
  /// `columns` is the most splits that any tree has.
  SweepProblem(const CompatibleCostTable& table, Index columns, bool pair_equal);

  /// What a clade takes in memory while its block is swept.
  static std::size_t bytes_per_clade(Index columns) {
    return padded<Cost>(columns) * (sizeof(Cost) + sizeof(Overlap));
  }

  /// Starts on another tree, and returns its columns' prices for the caller to set.
  std::span<float> set_tree(const Clades& tree, std::span<const SplitId> ids);
  void set_block(const TreeBlock& block);
  const Index* column_sizes() const { return columns_.sizes(); }

  /// Finds the rows of the block's trees up to `tree`, with `cost(x, y, overlap)` for conflicts.
  template <typename CostOf>
  void find_rows(std::size_t tree, const CostOf& cost) {
    const Index* const sizes = columns_.sizes();
    for (; rows_found_ < block_->clades_so_far[tree]; ++rows_found_) {
      const auto size = static_cast<Index>(block_->leaves[rows_found_].size());
      const Overlap* const overlaps = overlaps_of(rows_found_);
      Cost* const costs = costs_.data() + rows_found_ * columns_.width();
      for (const Index j : start_row(rows_found_)) costs[j] = cost(size, sizes[j], overlaps[j]);
    }
  }

  /// The sum of `distance(x, y, overlap)` over a best matching with a tree of the block.
  template <typename DistanceOf>
  UnitSum match(std::size_t tree, const DistanceOf& distance) {
    const std::span<const Index> row_of = solve(tree);
    UnitSum sum = 0;
    for (std::size_t i = 0; i < row_of.size(); ++i) {
      const Index clade = rows_[row_of[i]];
      const Index col = cols_[i];
      sum += clade == kNone ? distance(0, columns_.sizes()[col], 0)
                            : distance(static_cast<Index>(block_->leaves[clade].size()),
                                       columns_.sizes()[col], overlaps_of(clade)[col]);
    }
    return sum;
  }

 private:
  Overlap* overlaps_of(std::size_t clade) {
    return overlaps_.data() + (positions_.size() + clade) * columns_.width();
  }
  CompatibleCosts compatible_costs(Index size);
  std::span<const Index> start_row(std::size_t clade);
  std::size_t list_unpaired(std::size_t tree);
  std::span<const Index> solve(std::size_t tree);

  const CompatibleCostTable* table_;
  Index column_count_;
  bool pair_equal_;

  std::span<const SplitId> ids_;
  std::vector<Index> positions_;
  SplitColumns columns_;
  /// Two rows for each size of clade, filled when first needed.
  AlignedVector<Cost> compatible_;
  std::vector<std::uint8_t> has_compatible_;
  std::vector<float> mean_prices_;
  std::size_t solves_ = 0;

  const Hierarchy* block_ = nullptr;
  /// For each clade of the block, the column that it is paired with at once, or a spare one.
  std::vector<Index> equal_column_;
  std::size_t rows_found_ = 0;
  AlignedVector<Overlap> overlaps_;
  AlignedVector<Cost> costs_;
  std::vector<Index> conflicts_;

  /// The clades and columns of the solve in hand.
  std::vector<Index> rows_;
  AlignedVector<Index> cols_;
  std::vector<std::uint8_t> is_paired_;
  std::vector<const Cost*> cost_rows_;
  AlignedVector<Cost> selected_;
  AlignedVector<Cost> prices_;
  AssignmentSolver solver_;
};

}  // namespace treeatlas
