#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "numeric/hierarchy.hpp"
#include "numeric/simd.hpp"

namespace treeatlas {

/// Counts the quartets that trees resolve in the same way, whatever their polytomies.
///
/// Each internal edge and each internal node parts the leaves. A resolved quartet ab|cd has a with
/// b and c with d, in different parts, at every edge and every inner node of its middle path, and
/// a path has one more edge than inner nodes. Summing over the partitions s and t of two trees,
/// with edges positive and nodes negative, therefore gives
///
///     shared quartets = 1/2 sum sign(s) sign(t) P(s, t)^2,
///
/// where P counts the pairs of leaves that are together in both. Terms with all four leaves in one
/// part cancel. The term for a pair of nodes is worked out once, however many trees have them.
///
/// Time is the product of the two clade counts, and memory is linear in them.
class QuartetCounter {
 public:
  /// Counts wrap around harmlessly so long as the final one fits.
  using Count = std::uint32_t;
  /// The most leaves for which twice the number of quartets is below 2^32.
  static constexpr Index kMostLeaves = 477;

  /// The hierarchies store a clade once only if its children are the same too. Returns the count
  /// for each tree of `rows` with each of `cols`, row by row, valid until the next call.
  std::span<const std::uint64_t> count_shared(const Hierarchy& rows, const Hierarchy& cols);

  struct Buffers {
    AlignedVector<Count> nodes;
    AlignedVector<Count> carried;
    AlignedVector<Count> terms;
    AlignedVector<Count> totals;
    std::vector<Index> order;
    std::vector<Index> lane_of;
    std::vector<Index> lanes;
  };

 private:
  Buffers buffers_;
  std::vector<std::uint64_t> shared_;
};

}  // namespace treeatlas
