#include "metrics/match_sweep.hpp"

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <numeric>
#include <utility>

namespace treeatlas {
namespace {

/// Widths are reckoned in spans of so many columns, which are a vector of AVX2.
constexpr std::size_t kColumnSpan = 8;

}  // namespace

MatchSweep::MatchSweep(std::span<const Clades> trees, const SplitTable& ids, Index most_splits,
                       bool pair_equal)
    : trees_(trees),
      ids_(&ids),
      most_splits_(most_splits),
      width_(padded<Cost>(most_splits)),
      pair_equal_(pair_equal) {}

void MatchSweep::start(const TreeBlock& swept, std::span<const Index> fixed) {
  swept_ = &swept;
  fixed_ = fixed;
  next_fixed_ = next_split_ = 0;
  const Hierarchy& block = swept.hierarchy;
  std::vector<std::span<const Index>> clades = block.leaves;
  empty_clade_ = static_cast<Index>(clades.size());
  clades.emplace_back();
  const Index rows = plan_rows();
  rows_.set_columns(clades, block.leaf_count, rows);
  rows_.make_empty(kEmptyRow);
  room_for(table_, rows * rows_.width());
  room_for(clade_costs_, rows_.width() * width_);

  words_ = (block.tree_count() + kWord - 1) / kWord;
  tree_counts_.assign(clades.size(), 0);
  lacks_.assign(clades.size() * words_, ~0U);
  for (std::size_t tree = 0; tree < block.tree_count(); ++tree) {
    for (const Index clade : block.clades_of(tree)) {
      ++tree_counts_[clade];
      lacks_[clade * words_ + tree / kWord] ^= 1U << (tree % kWord);
    }
  }
}

/// Returns the number of rows. A row that is not wanted again soon is given to another clade, which
/// keeps the table within the processor's cache.
Index MatchSweep::plan_rows() {
  constexpr std::size_t kTreesKept = 12;
  // Each split first gets the place of its last use, if that was recent.
  planned_rows_.clear();
  boost::unordered_flat_map<SplitId, Index> last_use;
  std::vector<std::uint8_t> is_used_again(fixed_.size() * most_splits_);
  for (const Index tree : fixed_) {
    for (const SplitId id : ids_->of(tree)) {
      const auto place = static_cast<Index>(planned_rows_.size());
      const Index last = std::exchange(last_use.try_emplace(id, kNone).first->second, place);
      const bool is_recent = last != kNone && place - last <= kTreesKept * most_splits_;
      planned_rows_.push_back(is_recent ? last : kNone);
      if (is_recent) is_used_again[last] = 1;
    }
  }
  is_new_row_.resize(planned_rows_.size());
  Index rows = kEmptyRow + 1;
  std::vector<Index> free_rows;
  for (std::size_t first = 0; const Index tree : fixed_) {
    const std::size_t end = first + trees_[tree].split_count();
    for (std::size_t place = first; place < end; ++place) {
      Index& row = planned_rows_[place];
      is_new_row_[place] = row == kNone ? 1 : 0;
      if (row != kNone) {
        row = planned_rows_[row];
      } else if (free_rows.empty()) {
        row = rows++;
      } else {
        row = free_rows.back();
        free_rows.pop_back();
      }
    }
    for (; first < end; ++first) {
      if (is_used_again[first] == 0) free_rows.push_back(planned_rows_[first]);
    }
  }
  return rows;
}

std::span<const MatchSweep::FixedClade> MatchSweep::find_new_overlaps() {
  const Clades& tree = trees_[fixed_[next_fixed_]];
  const Index leaves = tree.leaf_count();
  new_clades_.clear();
  for (Index split = 0; split < tree.split_count(); ++split) {
    if (is_new_row_[next_split_ + split] == 0) continue;
    children_.clear();
    for (const Index child : tree.children_of(tree.clades[split]))
      children_.push_back(child < leaves ? child
                                         : leaves + planned_rows_[next_split_ + child - leaves]);
    new_clades_.push_back({planned_rows_[next_split_ + split], tree.clades[split].size()});
    rows_.find_overlaps(new_clades_.back().row, children_);
  }
  return new_clades_;
}

void MatchSweep::choose_columns() {
  constexpr unsigned kBits = 24;
  constexpr std::uint64_t kField = (1U << kBits) - 1;
  const Clades& tree = trees_[fixed_[next_fixed_]];
  // A key holds the number of swept trees that have the split, the split, and its swept clade.
  split_keys_.clear();
  for (const SplitId id : ids_->of(fixed_[next_fixed_])) {
    const auto found = pair_equal_ ? swept_->clade_of_id.find(id) : swept_->clade_of_id.end();
    const Index equal = found == swept_->clade_of_id.end() ? empty_clade_ : found->second;
    split_keys_.push_back(
        (std::uint64_t{tree_counts_[equal]} << kBits | split_keys_.size()) << kBits | equal);
  }
  std::ranges::sort(split_keys_);

  empty_columns_ = most_splits_ - tree.split_count();
  columns_.assign(width_, {rows_.overlaps_of(kEmptyRow), 0});
  column_costs_.assign(width_, costs_of(kEmptyRow));
  column_flags_.assign(words_ * width_, 0);
  is_unpaired_.assign(empty_clade_ + 1, 1);
  for (Index column = empty_columns_; const std::uint64_t key : split_keys_) {
    const std::size_t split = key >> kBits & kField;
    const std::size_t equal = key & kField;
    const Index row = planned_rows_[next_split_ + split];
    columns_[column] = {rows_.overlaps_of(row), tree.clades[split].size()};
    column_costs_[column] = costs_of(row);
    is_unpaired_[equal] = 0;
    for (std::size_t word = 0; word < words_; ++word)
      column_flags_[word * width_ + column] = lacks_[equal * words_ + word];
    ++column;
  }
  // A swept tree takes an empty column for each split that it has more than the fixed tree.
  for (std::size_t swept = 0; empty_columns_ > 0 && swept < swept_->hierarchy.tree_count();
       ++swept) {
    const std::size_t splits = swept_->hierarchy.clades_of(swept).size() - 1;
    for (std::size_t column = 0; column + tree.split_count() < splits; ++column)
      column_flags_[swept / kWord * width_ + column] |= 1U << (swept % kWord);
  }
  next_split_ += tree.split_count();
  ++next_fixed_;
}

/// A batch costs as if all its problems were its widest, so they are sorted, widest first.
void MatchSweep::sort_by_width(std::size_t count) {
  spans_.assign(words_ * kWord, 0);
  for (std::size_t word = 0; word * kWord < count; ++word) {
    std::uint32_t reached = 0;
    for (std::size_t span = width_ / kColumnSpan; span > 0; --span) {
      const std::uint32_t* const flags = &column_flags_[word * width_ + (span - 1) * kColumnSpan];
      const std::uint32_t here = std::reduce(flags, flags + kColumnSpan, 0U, std::bit_or());
      for (std::uint32_t trees = here & ~reached; trees != 0; trees &= trees - 1)
        spans_[word * kWord + std::countr_zero(trees)] = static_cast<Index>(span);
      reached |= here;
    }
  }
  span_counts_.assign(width_ / kColumnSpan + 1, 0);
  for (std::size_t tree = 0; tree < count; ++tree) ++span_counts_[spans_[tree]];
  std::exclusive_scan(span_counts_.rbegin(), span_counts_.rend(), span_counts_.rbegin(), Index{0});
  order_.resize(count);
  for (Index tree = 0; tree < count; ++tree) order_[span_counts_[spans_[tree]]++] = tree;
}

std::span<const Index> MatchSweep::start_tree(std::size_t count) {
  choose_columns();
  sort_by_width(count);
  const auto wanted = std::span(column_costs_).first(spans_[order_.front()] * kColumnSpan);
  transpose(wanted, swept_->hierarchy.clades_so_far[count - 1], clade_costs_.data(), width_);
  for (std::size_t j = 0; j < wanted.size(); ++j)
    clade_costs_[empty_clade_ * width_ + j] = wanted[j][empty_clade_];
  return order_;
}

/// Lists the `clades` of a swept tree that are left to match, with no branch on which they are, and
/// returns their number.
Index MatchSweep::list_unpaired(Index tree, Index* clades) const {
  const std::span<const Index> all = swept_->hierarchy.clades_of(tree);
  const std::uint8_t* const is_unpaired = is_unpaired_.data();
  std::size_t count = 0;
#pragma GCC unroll 4
  for (const Index clade : all.first(all.size() - 1)) {
    clades[count] = clade;
    count += is_unpaired[clade];
  }
  for (std::size_t splits = all.size() - 1; splits + empty_columns_ < most_splits_; ++splits)
    clades[count++] = empty_clade_;
  return static_cast<Index>(count);
}

std::size_t MatchSweep::solve_batch(std::span<const Index> trees) {
  constexpr std::size_t kFewestProblems = 8;
  constexpr std::size_t kWidestCached = 64;
  const std::size_t spans = spans_[trees.front()];
  std::size_t count = std::min(trees.size(), AssignmentBatch::kMostProblems);
  while (count > kFewestProblems && spans_[trees[count - 1]] < spans) --count;
  solver_.start(count, clade_costs_.data(), width_, spans * kColumnSpan);
  for (std::size_t k = 0; k < count; ++k) {
    solver_.add({.size = list_unpaired(trees[k], solver_.rows_of(k)),
                 .bit = 1U << (trees[k] % kWord),
                 .flags = &column_flags_[trees[k] / kWord * width_]});
  }
  solver_.solve();
  // The overlaps of wide trees have left the cache, and come back sooner if asked for together.
  for (std::size_t k = 0; width_ > kWidestCached && k < count; ++k) {
    const Index* clade = solver_.rows_of(k);
    for (const Index column : solver_.columns_of(k))
      __builtin_prefetch(columns_[column].overlaps + *clade++);
  }
  return count;
}

}  // namespace treeatlas
