#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "numeric/simd.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// Costs and prices are even, which frees a bit for breaking ties, and at most `kLargestCost`,
/// so that no sum in the solver overflows.
using Cost = std::uint32_t;
inline constexpr Cost kLargestCost = Cost{1} << 29U;

/// Solves square linear assignment problems exactly, by shortest augmenting paths (Jonker &
/// Volgenant 1987). O(n^3) at worst, and close to O(n^2) from good prices.
class AssignmentSolver {
 public:
  /// `rows` point to the rows of costs, and `prices` to a price for each column; all are aligned
  /// and padded. Any prices give the same least total, and those of a similar problem give it
  /// sooner; they are replaced by this problem's, the least being 0. Returns each column's row,
  /// valid until the next call.
  std::span<const Index> solve(std::span<const Cost* const> rows, Cost* prices);

 private:
  AlignedVector<Index> scratch_;
};

/// Copies the `columns`, which are in increasing order, of each of `rows` to the rows of `out`,
/// which are `stride` apart. All are aligned and padded.
void select_columns(std::span<const Cost* const> rows, std::span<const Index> columns, Cost* out,
                    std::size_t stride);

}  // namespace treeatlas
