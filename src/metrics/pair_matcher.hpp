#pragma once

#include <algorithm>
#include <vector>

#include "metrics/matched_splits.hpp"
#include "metrics/split_score.hpp"
#include "numeric/overlaps.hpp"
#include "tree/clades.hpp"

namespace treeatlas {

/// One tree's splits as the columns of the overlap kernels. Spare columns are empty clades.
class SplitColumns {
 public:
  /// The columns are the splits `chosen` of `tree`, where `kNone` is an empty clade.
  void assign(const Clades& tree, std::span<const Index> chosen);
  /// Writes the overlaps of the columns with each leaf, whose `positions` in the tree are given.
  void mark_leaves(std::span<const Index> positions, Overlap* table) const {
    mark_intervals(positions, begins_.data(), ends_.data(), width(), table);
  }

  std::size_t width() const { return sizes_.size(); }
  const Index* sizes() const { return sizes_.data(); }

 private:
  AlignedVector<Index> begins_;
  AlignedVector<Index> ends_;
  AlignedVector<Index> sizes_;
};

/// The part of matching two trees that is the same for every score.
class PairProblem {
 public:
  /// Lists the splits to be matched, and pairs the equal ones at once if `pair_equal`.
  void start(const Clades& a, const Clades& b, bool pair_equal);
  /// Fills the costs with `cost(x, y, overlap)`, and starts each column's price at `price(y)`.
  template <typename CostOf, typename PriceOf>
  std::span<const SplitPair> solve(const CostOf& cost, const PriceOf& price) {
    for (std::size_t first = 0; first < cols_.size(); first += kBlock) {
      const std::size_t count = find_overlaps(first);
      const Index* const sizes = block_.sizes();
      for (std::size_t j = 0; j < count; ++j) prices_[first + j] = price(sizes[j]);
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        const Index size = rows_[row] == kNone ? 0 : b_->clades[rows_[row]].size();
        const Overlap* const overlaps = overlaps_of(rows_[row]);
        Cost* const costs = costs_.data() + row * padded<Cost>(cols_.size()) + first;
        for (std::size_t j = 0; j < count; ++j) costs[j] = cost(size, sizes[j], overlaps[j]);
      }
    }
    return finish();
  }

 private:
  /// Overlaps are found for this many columns at a time, so their memory is linear.
  static constexpr std::size_t kBlock = 256;

  std::size_t find_overlaps(std::size_t first_col);
  /// The anchor is in no clade, so its row serves for an empty one.
  const Overlap* overlaps_of(Index split) const {
    const std::size_t node = b_->leaf_count() + (split == kNone ? -std::size_t{1} : split);
    return overlaps_.data() + node * block_.width();
  }
  std::span<const SplitPair> finish();

  const Clades* a_ = nullptr;
  const Clades* b_ = nullptr;
  SplitMatcher matcher_;
  std::vector<Index> positions_;
  /// The splits of `b_` and of `a_` that are left to match, padded to one number.
  std::vector<Index> rows_;
  std::vector<Index> cols_;
  SplitColumns block_;
  AlignedVector<Overlap> overlaps_;
  AlignedVector<Cost> costs_;
  AlignedVector<Cost> prices_;
  std::vector<const Cost*> cost_rows_;
  AssignmentSolver solver_;
  std::vector<SplitPair> pairs_;
};

/// Matches any two trees on the same leaves, with nothing prepared.
template <typename Score>
class PairMatcher {
 public:
  PairMatcher(Index most_leaves, bool normalize) : score_(most_leaves), normalize_(normalize) {}

  const Score& score() const { return score_; }
  void set_leaves(Index leaves) { score_.set_leaves(leaves); }

  /// A best matching, valid until the next call.
  std::span<const SplitPair> match(const Clades& a, const Clades& b) {
    score_.set_leaves(a.leaf_count());
    const CostScale scale(score_.total(a.leaf_count() / 2));
    problem_.start(a, b, Score::kPairsEqualSplits);
    return problem_.solve([&](Index x, Index y, Index p) { return scale(score_.score(x, y, p)); },
                          [&](Index y) { return starting_price(score_, scale, y); });
  }

  UnitSum total(const Clades& tree) const {
    UnitSum sum = 0;
    for (const Clade& split : tree.splits()) sum += score_.total(split.size());
    return sum;
  }

  double finish(UnitSum distance, UnitSum totals) const {
    if (!normalize_ || distance == 0) return to_double(distance) * score_.unit();
    if constexpr (requires { score_.scale(); })
      return to_double(distance) * score_.unit() / score_.scale();
    return to_double(distance) / to_double(totals);
  }

  double operator()(const Clades& a, const Clades& b) {
    UnitSum sum = 0;
    for (const SplitPair pair : match(a, b)) {
      sum +=
          pairing_distance(score_, pair.first == kNone ? 0 : a.clades[pair.first].size(),
                           pair.second == kNone ? 0 : b.clades[pair.second].size(), pair.overlap);
    }
    return finish(sum, total(a) + total(b));
  }

 private:
  /// Quicker than the compiler's conversion, which is a library call.
  static double to_double(UnitSum sum) {
    return static_cast<double>(static_cast<std::int64_t>(sum >> 32U)) * 0x1p32 +
           static_cast<double>(static_cast<std::uint32_t>(sum));
  }

  Score score_;
  bool normalize_;
  PairProblem problem_;
};

}  // namespace treeatlas
