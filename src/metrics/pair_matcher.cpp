#include "metrics/pair_matcher.hpp"

#include <fmt/core.h>

#include <numeric>

#include "treeatlas/base/error.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

/// The costs of this many take 400 MB, and solving takes minutes if the trees are unrelated.
constexpr std::size_t kMostMatched = 10'000;

}  // namespace

void SplitColumns::assign(const Clades& tree, std::span<const Index> chosen) {
  for (auto* const values : {&begins_, &ends_, &sizes_}) {
    values->assign(padded<Cost>(chosen.size()), 0);
  }
  for (std::size_t j = 0; j < chosen.size(); ++j) {
    if (chosen[j] == kNone) continue;
    const Clade& clade = tree.clades[chosen[j]];
    begins_[j] = clade.begin;
    ends_[j] = clade.end;
    sizes_[j] = clade.size();
  }
}

void PairProblem::start(const Clades& a, const Clades& b, bool pair_equal) {
  a_ = &a;
  b_ = &b;
  a.find_positions(positions_);
  pairs_.clear();
  rows_.clear();
  cols_.resize(a.split_count());
  std::iota(cols_.begin(), cols_.end(), 0);
  const std::span<const Index> equal = pair_equal ? matcher_.match(a, b) : std::span<const Index>();
  for (Index split = 0; split < b.split_count(); ++split) {
    if (pair_equal && equal[split] != kNone) {
      pairs_.push_back({equal[split], split, b.clades[split].size()});
      cols_[equal[split]] = kNone;
    } else {
      rows_.push_back(split);
    }
  }
  std::erase(cols_, kNone);

  const std::size_t size = std::max(rows_.size(), cols_.size());
  if (size > kMostMatched) {
    throw InputError(fmt::format(
        "two of the trees have {} splits each to be matched, and a matching distance takes at "
        "most {}, since its time grows as the cube; use 'quartet' or 'rf'",
        size, kMostMatched));
  }
  require_memory(static_cast<double>(size * size * sizeof(Cost)),
                 "matching the splits of two trees", "use 'quartet' or 'rf'");
  rows_.resize(size, kNone);
  cols_.resize(size, kNone);
  room_for(costs_, size * padded<Cost>(size));
  room_for(prices_, size);
}

std::size_t PairProblem::find_overlaps(std::size_t first_col) {
  const std::size_t count = std::min(kBlock, cols_.size() - first_col);
  block_.assign(*a_, std::span(cols_).subspan(first_col, count));
  const std::size_t width = block_.width();
  const std::size_t leaves = b_->leaf_count();
  Overlap* const table = room_for(overlaps_, (leaves + b_->split_count()) * width);
  block_.mark_leaves(positions_, table);
  for (Index i = 0; i < b_->split_count(); ++i) {
    sum_rows(table, b_->children_of(b_->clades[i]), width, table + (leaves + i) * width);
  }
  return count;
}

std::span<const SplitPair> PairProblem::finish() {
  cost_rows_.resize(rows_.size());
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    cost_rows_[row] = costs_.data() + row * padded<Cost>(cols_.size());
  }
  const std::span<const Index> row_of = solver_.solve(cost_rows_, prices_.data());
  // Only the last block's overlaps are still at hand.
  const std::size_t last_block = (cols_.size() - 1) / kBlock * kBlock;
  for (std::size_t col = 0; col < cols_.size(); ++col) {
    SplitPair pair{cols_[col], rows_[row_of[col]], 0};
    if (col >= last_block) {
      pair.overlap = overlaps_of(pair.second)[col - last_block];
    } else if (pair.first != kNone && pair.second != kNone) {
      const Clade& clade = a_->clades[pair.first];
      for (const Index leaf : b_->leaves_of(b_->clades[pair.second])) {
        pair.overlap += positions_[leaf] - clade.begin < clade.size() ? 1 : 0;
      }
    }
    pairs_.push_back(pair);
  }
  return pairs_;
}

}  // namespace treeatlas
