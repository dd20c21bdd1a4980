#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "metrics/cost_rows.hpp"
#include "metrics/matched_splits.hpp"
#include "metrics/split_score.hpp"
#include "numeric/assignment.hpp"
#include "tree/clades.hpp"

namespace treeatlas {

/// The part of matching two trees that is the same for every score.
class PairProblem {
 public:
  /// Lists the splits to be matched, and pairs the equal ones at once if `pair_equal`.
  void start(const Clades& a, const Clades& b, bool pair_equal);
  /// Fills the costs with `cost(x, y, overlap)`.
  template <typename CostOf>
  std::span<const SplitPair> solve(const CostOf& cost) {
    for (std::size_t first = 0; first < cols_.size(); first += kBlock) {
      find_overlaps(first);
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        const Index size = rows_[row] == kNone ? 0 : b_->clades[rows_[row]].size();
        block_.find_costs(clade_of(row), size, cost,
                          &costs_[row * padded<Cost>(cols_.size()) + first]);
      }
    }
    return finish();
  }

 private:
  /// Overlaps are found for this many columns at a time, so their memory is linear.
  static constexpr std::size_t kBlock = 256;

  void find_overlaps(std::size_t first_col);
  /// The top clade is no split, so its number serves for an empty one.
  Index clade_of(std::size_t row) const { return std::min(rows_[row], b_->split_count()); }
  std::span<const SplitPair> finish();

  const Clades* a_ = nullptr;
  const Clades* b_ = nullptr;
  SplitMatcher matcher_;
  std::vector<Index> positions_;
  /// The splits of `b_` and of `a_` that are left to match, padded to one number.
  std::vector<Index> rows_;
  std::vector<Index> cols_;
  std::vector<std::span<const Index>> block_leaves_;
  CostRows block_;
  AlignedVector<Cost> costs_;
  AssignmentSolver solver_;
  std::vector<SplitPair> pairs_;
};

/// Matches any two trees on the same leaves, with nothing prepared.
template <typename Score>
class PairMatcher {
 public:
  PairMatcher(Index most_leaves, bool normalize) : score_(most_leaves), normalize_(normalize) {}

  const Score& score() const { return score_; }
  void set_leaves(Index leaves) {
    if (std::exchange(leaves_, leaves) == leaves) return;
    score_.set_leaves(leaves);
    scale_.assign(score_, leaves);
  }
  /// For the solver, of a row of x leaves and a column of y that share `overlap`.
  Cost cost(Index x, Index y, Index overlap) const {
    return scale_(score_.score(x, y, overlap), y);
  }
  Units distance(Index x, Index y, Index overlap) const {
    return pairing_distance(score_, x, y, overlap);
  }

  /// A best matching, valid until the next call.
  std::span<const SplitPair> match(const Clades& a, const Clades& b) {
    set_leaves(a.leaf_count());
    problem_.start(a, b, Score::kPairsEqualSplits);
    return problem_.solve([&](Index x, Index y, Index p) { return cost(x, y, p); });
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
  Index leaves_ = kNone;
  CostScale scale_;
  bool normalize_;
  PairProblem problem_;
};

}  // namespace treeatlas
