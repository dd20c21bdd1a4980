#include "metrics/pair_matcher.hpp"

#include <fmt/core.h>

#include <numeric>

#include "treeatlas/base/error.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

/// The costs of this many take 400 MB, and solving takes several seconds if the trees are
/// unrelated.
constexpr std::size_t kMostMatched = 10'000;

}  // namespace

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
  const std::size_t cells = size * padded<Cost>(size);
  if (cells > costs_.size()) {
    // The old costs go first, so that they are neither copied nor held beside the new ones.
    costs_ = AlignedVector<Cost>();
    costs_.reserve(cells);
    prefer_huge_pages(costs_.data(), cells * sizeof(Cost));
    costs_.resize(cells);
  }
}

void PairProblem::find_overlaps(std::size_t first_col) {
  block_leaves_.assign(std::min(kBlock, cols_.size() - first_col), {});
  for (std::size_t j = 0; j < block_leaves_.size(); ++j) {
    const Index split = cols_[first_col + j];
    if (split != kNone) block_leaves_[j] = a_->leaves_of(a_->clades[split]);
  }
  block_.set_columns(block_leaves_, b_->leaf_count(), b_->split_count() + 1);
  for (Index i = 0; i < b_->split_count(); ++i)
    block_.find_overlaps(i, b_->children_of(b_->clades[i]));
  block_.make_empty(b_->split_count());
}

std::span<const SplitPair> PairProblem::finish() {
  const std::span<const Index> taken =
      solver_.solve_whole(costs_.data(), static_cast<Index>(rows_.size()));
  // Only the last block's overlaps are still at hand.
  const std::size_t last_block = (cols_.size() - 1) / kBlock * kBlock;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const Index col = taken[row];
    SplitPair pair{cols_[col], rows_[row], 0};
    if (col >= last_block) {
      pair.overlap = block_.overlaps_of(clade_of(row))[col - last_block];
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
