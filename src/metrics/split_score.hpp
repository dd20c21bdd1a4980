#pragma once

// A matching distance pairs the splits of two trees one to one so as to maximise the summed score,
// and is the two trees' totals less twice that sum (Smith 2020). A metric supplies a score:
//
//   Score(Index most_leaves);
//   void set_leaves(Index n);                      before the others
//   Units total(Index x) const;                    what a split with a side of x adds to its tree
//   Units score(Index x, Index y, Index p) const;  of clades of x and y leaves that share p
//   double unit() const;                           the value of one of its `Units`
//   static constexpr bool kPairsEqualSplits;       whether some best matching always does
//   double scale() const;                          optional: what normalising divides by
//
// A score is at most the smaller total, and a clade of no leaves, which stands for "unpaired",
// scores 0. Integer units make sums independent of order, so that distances that are equal in
// theory are equal to the last bit.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "numeric/assignment.hpp"

namespace treeatlas {

using Units = std::int64_t;
__extension__ using UnitSum = __int128;

/// Base-2 logarithms of 0 (taken as 0) to `most` in fixed point. Each is the sum of those of its
/// prime factors, so identities among logarithms hold exactly.
class FixedLogs {
 public:
  /// The unit is the finest in which `most` times the largest logarithm fits comfortably.
  explicit FixedLogs(Index most);

  Units operator[](std::size_t value) const { return logs_[value]; }
  double unit() const { return unit_; }

 private:
  std::vector<Units> logs_;
  double unit_;
};

/// Turns scores into the solver's costs, which keep their top 27 or 28 bits.
///
/// Some splits of each tree resemble none of the other's, and end up paired with small clades that
/// they do not meet. So each column is charged what it would score with such a clade, which changes
/// no best matching but leaves those columns about equally cheap. The solver then need not search
/// through all of them for every row.
class CostScale {
 public:
  template <typename Score>
  void assign(const Score& score, Index leaves) {
    charges_.resize(leaves);
    constexpr Index kSmallClade = 3;
    const Units ceiling = score.total(leaves / 2);
    Units largest = ceiling;
    for (Index y = 0; y < leaves; ++y) {
      const Index side = std::min(y, leaves - y);
      charges_[y] = ceiling + score.score(std::min(kSmallClade, side), side, 0);
      largest = std::max(largest, charges_[y]);
    }
    shift_ =
        std::max<int>(0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(largest))) -
                             std::countr_zero(kLargestCost / 2));
  }

  /// The cost of this `score` in a column of y leaves.
  Cost operator()(Units score, Index y) const {
    return 2 * static_cast<Cost>((charges_[y] - score) >> shift_);
  }

 private:
  std::vector<Units> charges_;
  std::int64_t shift_ = 0;
};

/// What pairing two clades adds to the distance.
template <typename Score>
Units pairing_distance(const Score& score, Index x, Index y, Index overlap) {
  return score.total(x) + score.total(y) - 2 * score.score(x, y, overlap);
}

}  // namespace treeatlas
