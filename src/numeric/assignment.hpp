#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "numeric/simd.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// Costs are even, which frees a bit for breaking ties, and at most `kLargestCost`, so that no sum
/// in the solver overflows.
using Cost = std::uint32_t;
inline constexpr Cost kLargestCost = Cost{1} << 29U;

/// Some square linear assignment problems, each of which takes some rows of one table of costs and
/// as many of its columns.
struct AssignmentBatch {
  static constexpr std::size_t kMostProblems = 32;

  struct Problem {
    Index size;
    /// It has the columns whose `flags` hold this `bit`. They are read to their padded end.
    std::uint32_t bit;
    const std::uint32_t* flags;
  };

  /// Its rows are aligned and `stride` apart, and hold valid costs to their padded end.
  const Cost* table = nullptr;
  std::size_t stride = 0;
  /// No problem has a column beyond so many.
  std::size_t columns = 0;
  std::vector<Problem> problems;
  /// Each problem has this many places, a power of two, in `rows` and the solver's other arrays.
  std::size_t slots = 0;
  /// The numbers in the table of each problem's rows.
  std::vector<Index> rows;
  /// If not null, the prices of the columns at the start, which are like costs. Any give the same
  /// least total.
  const Cost* prices = nullptr;
};

/// Solves assignment problems exactly, by shortest augmenting paths (Jonker & Volgenant 1987). It
/// takes several at once, so that the processor can work on one while another waits for its last
/// step. O(n^3) at worst, and close to O(n^2) if the columns that no row wants much cost alike.
class AssignmentSolver {
 public:
  /// Starts a batch of at most `count` problems. The other arguments are the batch's.
  void start(std::size_t count, const Cost* table, std::size_t stride, std::size_t columns);
  /// Where the caller lists a problem's rows before adding it. There is room for one too many.
  Index* rows_of(std::size_t problem) { return &batch_.rows[problem * batch_.slots]; }
  void add(AssignmentBatch::Problem problem) { batch_.problems.push_back(problem); }
  void solve() { solve_within(SIZE_MAX); }
  /// The column that each row of a problem takes.
  std::span<const Index> columns_of(std::size_t problem) const {
    return {&scratch_[problem * batch_.slots], batch_.problems[problem].size};
  }

  /// Solves one problem, which is a whole `table` with padded rows, and returns each row's column.
  /// If the searches prove long, it first finds rough prices by auctions in which every bid is too
  /// high by an amount that shrinks from one to the next (Bertsekas 1988). The result is still
  /// exact.
  std::span<const Index> solve_whole(const Cost* table, Index size);

 private:
  /// Gives up, and returns false, if a problem's searches take more than so many steps.
  bool solve_within(std::size_t most_steps);
  /// Makes the only problem's latest prices those that it starts from next.
  void keep_prices();

  AssignmentBatch batch_;
  /// The solver's arrays, which start `gap_` apart.
  AlignedVector<Index> scratch_;
  std::size_t gap_ = 0;
  AlignedVector<Cost> prices_;
  std::vector<std::uint32_t> all_columns_;
};

}  // namespace treeatlas
