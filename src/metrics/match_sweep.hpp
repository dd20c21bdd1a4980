#pragma once

// Matches each of some trees in turn, the fixed tree, with a block of others, the swept trees.
//
// 1. Each clade of the fixed tree has a row of a table, with its cost against every distinct swept
//    clade. The row is kept if a fixed tree that comes soon has the clade too.
// 2. The fixed tree's rows are transposed, which gives each swept clade a row of costs, and each
//    fixed split a column.
// 3. A pair of trees takes those rows where they lie, with flags to say which columns it has.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "metrics/cost_rows.hpp"
#include "metrics/hierarchies.hpp"
#include "metrics/split_score.hpp"
#include "numeric/assignment.hpp"

namespace treeatlas {

class MatchSweep {
 public:
  /// No tree has more than `most_splits`. Equal splits are paired at once if `pair_equal`.
  MatchSweep(std::span<const Clades> trees, const SplitTable& ids, Index most_splits,
             bool pair_equal);

  /// Prepares to match the `fixed` trees with the `swept` block, which must outlive that.
  void start(const TreeBlock& swept, std::span<const Index> fixed);

  /// Matches the next fixed tree with the first `count` swept trees. For each of those it calls
  /// `store(tree, sum)`, with the sum of the `matcher`'s distances over a best matching.
  template <typename Matcher, typename Store>
  void match_next(std::size_t count, const Matcher& matcher, const Store& store) {
    const auto cost = [&](Index fixed, Index swept, Index overlap) {
      return matcher.cost(swept, fixed, overlap);
    };
    if (next_fixed_ == 0) rows_.find_costs(kEmptyRow, 0, cost, costs_of(kEmptyRow));
    for (const FixedClade clade : find_new_overlaps())
      rows_.find_costs(clade.row, clade.size, cost, costs_of(clade.row));
    for (std::span<const Index> left = start_tree(count); !left.empty();) {
      const std::size_t solved = solve_batch(left);
      for (std::size_t k = 0; k < solved; ++k) store(left[k], distance_of(k, matcher));
      left = left.subspan(solved);
    }
  }

 private:
  /// The row of the table for a clade of no leaves, which pairs with a split that is left over.
  static constexpr Index kEmptyRow = 0;
  /// A word of flags has a bit for each of so many swept trees.
  static constexpr std::size_t kWord = 32;

  struct FixedClade {
    Index row;
    Index size;
  };
  struct Column {
    const Overlap* overlaps;
    Index size;
  };

  template <typename Matcher>
  [[gnu::noinline]] UnitSum distance_of(std::size_t problem, const Matcher& matcher) {
    const Index* clade = solver_.rows_of(problem);
    UnitSum sum = 0;
    for (const Index taken : solver_.columns_of(problem)) {
      const Column& column = columns_[taken];
      sum += matcher.distance(column.size, rows_.sizes()[*clade], column.overlaps[*clade]);
      ++clade;
    }
    return sum;
  }

  Cost* costs_of(Index row) { return &table_[row * rows_.width()]; }
  Index plan_rows();
  /// Finds the overlaps of those of the next fixed tree's splits that have no row yet, and returns
  /// them.
  std::span<const FixedClade> find_new_overlaps();
  /// Returns the swept trees in the order in which to solve them.
  std::span<const Index> start_tree(std::size_t count);
  void choose_columns();
  void sort_by_width(std::size_t count);
  /// Solves the problems of the first few of the `trees`, and returns how many.
  std::size_t solve_batch(std::span<const Index> trees);
  Index list_unpaired(Index tree, Index* clades) const;

  std::span<const Clades> trees_;
  const SplitTable* ids_;
  Index most_splits_;
  /// That number, padded.
  std::size_t width_;
  bool pair_equal_;

  const TreeBlock* swept_ = nullptr;
  /// A clade of no leaves follows the block's.
  Index empty_clade_ = 0;
  /// For each swept clade, the number of trees that have it, and the words that flag those that
  /// lack it.
  std::vector<Index> tree_counts_;
  std::size_t words_ = 0;
  std::vector<std::uint32_t> lacks_;

  std::span<const Index> fixed_;
  std::size_t next_fixed_ = 0;
  /// For each split of each fixed tree in turn, its row of the table, and whether that is new.
  std::vector<Index> planned_rows_;
  std::vector<std::uint8_t> is_new_row_;
  /// Where the next fixed tree starts in those.
  std::size_t next_split_ = 0;
  std::vector<FixedClade> new_clades_;
  std::vector<Index> children_;
  CostRows rows_;
  AlignedVector<Cost> table_;

  /// Empty columns come first, and then the splits, the likeliest to be unpaired first.
  Index empty_columns_ = 0;
  std::vector<std::uint64_t> split_keys_;
  std::vector<Column> columns_;
  std::vector<const Cost*> column_costs_;
  /// For each word of swept trees and each column, the trees against which it is left to match.
  std::vector<std::uint32_t> column_flags_;
  /// For each swept clade, 1 unless it is paired at once, and its row of costs.
  std::vector<std::uint8_t> is_unpaired_;
  AlignedVector<Cost> clade_costs_;

  /// For each swept tree, how many spans of columns it takes to reach the last that it has.
  std::vector<Index> spans_;
  std::vector<Index> span_counts_;
  std::vector<Index> order_;
  AssignmentSolver solver_;
};

}  // namespace treeatlas
