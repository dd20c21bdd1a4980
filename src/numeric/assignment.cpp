// A row pays a column's cost plus its price, and always holds a column that is cheapest for it;
// once every row holds one, the assignment is optimal. Some rounds of auction place most rows, and
// Dijkstra's search places the rest. In both, a loop of vector work that takes no branch on the
// data passes over the problems of the batch, and a loop of bookkeeping follows.
//
// Prices start at most `kLargestCost` and rise only while a free column keeps its own, so no row
// pays more than twice that, and no path that is taken is longer. An overbid adds at most half as
// much again.

#include "numeric/assignment.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "assignment.cpp"
#include <hwy/foreach_target.h>  // must come first
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treeatlas::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<Cost, kLanes<Cost>>;
using Vector = hn::Vec<Tag>;
using Problem = AssignmentBatch::Problem;

constexpr std::size_t kMostProblems = AssignmentBatch::kMostProblems;
constexpr std::size_t kMostLanes = hn::MaxLanes(Tag());

/// The lowest bit of a price says that the column is taken, so among equals a free one wins.
constexpr Cost kTaken = 1;
/// The price of the columns that a problem lacks, which is beyond any path that is taken.
constexpr Cost kUnaffordable = 9 * (kLargestCost / 2);
constexpr Cost kUnreached = ~Cost{0};

/// The cheapest column of each of several rows. It is found first within each lane, row by row, and
/// then across the lanes of four rows at once. With `kSecond`, so is the next cheapest key.
template <bool kSecond>
class Cheapest {
 public:
  /// Takes `keys(j)` for each vector of the `width` columns of row i.
  template <typename Keys>
  HWY_INLINE void scan(std::size_t i, std::size_t width, const Keys& keys) {
    const Tag d;
    Vector least = keys(0);
    Vector second = hn::Set(d, kUnreached);
    Vector columns = hn::Iota(d, 0);
    Vector where = columns;
    for (std::size_t j = hn::Lanes(d); j < width; j += hn::Lanes(d)) {
      columns = hn::Add(columns, hn::Set(d, static_cast<Cost>(hn::Lanes(d))));
      add(least, second, where, keys(j), columns);
    }
    store(d, least, second, where, i * hn::Lanes(d));
  }

  /// Finishes the first `count` rows, after which their results can be read.
  HWY_INLINE void reduce([[maybe_unused]] std::size_t count) {
#if HWY_TARGET != HWY_SCALAR
    const Tag d;
    const std::size_t lanes = hn::Lanes(d);
    for (std::size_t i = 0; i < count; i += 4) {
      Vector a, a_second, a_where, b, b_second, b_where, c, c_second, c_where;
      load(d, a, a_second, a_where, i * lanes);
      load(d, c, c_second, c_where, (i + 2) * lanes);
      interleave(a, a_second, a_where, c, c_second, c_where);
      load(d, b, b_second, b_where, (i + 1) * lanes);
      load(d, c, c_second, c_where, (i + 3) * lanes);
      interleave(b, b_second, b_where, c, c_second, c_where);
      interleave(a, a_second, a_where, b, b_second, b_where);
      fold(d, a, a_second, a_where, i);
    }
#endif
  }

  Cost key(std::size_t i) const { return least_[i]; }
  Cost second(std::size_t i) const { return second_[i]; }
  Index column(std::size_t i) const { return where_[i]; }

 private:
  template <typename V>
  HWY_INLINE static void add(V& least, V& second, V& where, V key, V column) {
    const V lower = hn::Min(least, key);
    second = hn::Min(second, hn::Max(least, key));
    where = hn::IfThenElse(hn::Eq(lower, least), where, column);
    least = lower;
  }

  template <typename V>
  HWY_INLINE static void merge(V& least, V& second, V& where, V key, V next, V column) {
    second = hn::Min(second, next);
    add(least, second, where, key, column);
  }

#if HWY_TARGET != HWY_SCALAR
  /// Halves the lanes of two rows, which then take turns in the first's vectors.
  HWY_INLINE static void interleave(Vector& least, Vector& second, Vector& where, Vector key,
                                    Vector next, Vector column) {
    const Tag d;
    const Vector upper = hn::InterleaveUpper(d, least, key);
    const Vector upper_second = hn::InterleaveUpper(d, second, next);
    const Vector upper_where = hn::InterleaveUpper(d, where, column);
    least = hn::InterleaveLower(d, least, key);
    second = hn::InterleaveLower(d, second, next);
    where = hn::InterleaveLower(d, where, column);
    merge(least, second, where, upper, upper_second, upper_where);
  }

  /// Merges blocks of four lanes, each of which has a lane for each of the four rows from i.
  template <typename D, typename V>
  HWY_INLINE void fold(D d, V least, V second, V where, std::size_t i) {
    if constexpr (hn::MaxLanes(D()) == 4) {
      store(d, least, second, where, i);
    } else {
      const hn::Half<D> half;
      auto lower = hn::LowerHalf(half, least);
      auto lower_second = hn::LowerHalf(half, second);
      auto lower_where = hn::LowerHalf(half, where);
      merge(lower, lower_second, lower_where, hn::UpperHalf(half, least),
            hn::UpperHalf(half, second), hn::UpperHalf(half, where));
      fold(half, lower, lower_second, lower_where, i);
    }
  }
#endif

  template <typename D, typename V>
  HWY_INLINE void load(D d, V& least, V& second, V& where, std::size_t at) const {
    least = hn::Load(d, least_.data() + at);
    second = kSecond ? hn::Load(d, second_.data() + at) : least;
    where = hn::Load(d, where_.data() + at);
  }

  template <typename D, typename V>
  HWY_INLINE void store(D d, V least, V second, V where, std::size_t at) {
    hn::Store(least, d, least_.data() + at);
    if constexpr (kSecond) hn::Store(second, d, second_.data() + at);
    hn::Store(where, d, where_.data() + at);
  }

  HWY_ALIGN std::array<Cost, kMostProblems * kMostLanes> least_{};
  HWY_ALIGN std::array<Cost, kMostProblems * kMostLanes> second_{};
  HWY_ALIGN std::array<Index, kMostProblems * kMostLanes> where_{};
};

/// With `kVectors` above 0, the columns fill that many vectors, and the loops over them unroll.
/// Rows are numbered through the whole batch, and columns within their problem.
template <std::size_t kVectors>
class Solver {
 public:
  Solver(const AssignmentBatch& batch, Index* scratch, std::size_t gap)
      : problems_(batch.problems),
        table_(batch.table),
        stride_(batch.stride),
        columns_(batch.columns),
        slots_(batch.slots),
        rows_(batch.rows.data()),
        first_prices_(batch.prices),
        column_of_(scratch),
        row_of_(scratch + gap),
        prices_(scratch + 2 * gap),
        distances_(scratch + 3 * gap),
        via_(scratch + 4 * gap),
        waiting_(scratch + 5 * gap) {}

  /// Returns whether it has finished.
  HWY_INLINE bool solve(std::size_t most_steps) {
    constexpr int kAuctionRounds = 7;
    Cheapest<true> cheapest;
    std::size_t waiting = start();
    for (int round = 0; round < kAuctionRounds && waiting > 0; ++round)
      waiting = auction(waiting, 0, cheapest);
    return search(waiting, most_steps);
  }

  /// Holds an auction that leaves the prices wrong by about the `overbid`. It stops short of the
  /// last few rows, which would take the most bids.
  HWY_INLINE void approximate(Cost overbid) {
    constexpr std::size_t kMostBidsPerRow = 32;
    constexpr std::size_t kLeftWaiting = 8;
    Cheapest<true> cheapest;
    std::size_t waiting = start();
    for (std::size_t bids = 0; waiting > kLeftWaiting && bids < kMostBidsPerRow * columns_;
         bids += waiting)
      waiting = auction(waiting, overbid, cheapest);
  }

 private:
  /// Dijkstra's search for the shortest alternating path from a row to a free column.
  struct Search {
    /// The waiting row that it will place.
    Index start;
    /// The row that it has just reached, how far away that is, and what the row pays now.
    Index row;
    Cost distance;
    Cost paid;
    const Cost* costs;
  };

  HWY_INLINE std::size_t width() const {
    return kVectors > 0 ? kVectors * hn::Lanes(Tag()) : columns_;
  }

  HWY_INLINE const Cost* costs_of(Index row) const { return table_ + rows_[row] * stride_; }

  /// Where the problem of this row starts in every array.
  HWY_INLINE std::size_t first_of(Index row) const { return row & ~(slots_ - 1); }

  /// Frees every column, and returns the number of rows. They wait in turn from each problem, the
  /// last first, since callers list the larger clades last and those are best placed first.
  HWY_INLINE std::size_t start() {
    const Tag d;
    std::size_t most_rows = 0;
    for (std::size_t k = 0; k < problems_.size(); ++k) {
      most_rows = std::max<std::size_t>(most_rows, problems_[k].size);
      for (std::size_t j = 0; j < width(); j += hn::Lanes(d)) {
        const auto has =
            hn::TestBit(hn::LoadU(d, problems_[k].flags + j), hn::Set(d, problems_[k].bit));
        const Vector price =
            first_prices_ == nullptr ? hn::Zero(d) : hn::Load(d, first_prices_ + j);
        hn::Store(hn::IfThenElse(has, price, hn::Set(d, kUnaffordable)), d,
                  prices_ + k * slots_ + j);
        hn::Store(hn::Set(d, kNone), d, row_of_ + k * slots_ + j);
      }
    }
    std::size_t waiting = 0;
    for (std::size_t row = most_rows; row-- > 0;) {
      for (std::size_t k = 0; k < problems_.size(); ++k) {
        waiting_[waiting] = static_cast<Index>(k * slots_ + row);
        waiting += row < problems_[k].size ? 1 : 0;
      }
    }
    return waiting;
  }

  /// Each waiting row bids for its cheapest column as much as leaves it cheapest, plus the
  /// `overbid`, and takes the column unless another has just bid more. Returns how many rows then
  /// wait.
  HWY_INLINE std::size_t auction(std::size_t waiting, Cost overbid, Cheapest<true>& cheapest) {
    constexpr std::size_t kAtOnce = 16;
    const Tag d;
    std::array<const Cost*, kAtOnce> bidder_costs{};
    std::size_t outbid = 0;
    for (std::size_t first = 0; first < waiting; first += kAtOnce) {
      const std::span<const Index> bidders(waiting_ + first, std::min(kAtOnce, waiting - first));
      for (std::size_t i = 0; i < bidders.size(); ++i) {
        const Cost* const costs = bidder_costs[i] = costs_of(bidders[i]);
        const Cost* const prices = prices_ + first_of(bidders[i]);
        cheapest.scan(i, width(), [&](std::size_t j) HWY_ATTR {
          return hn::Add(hn::Load(d, costs + j), hn::Load(d, prices + j));
        });
      }
      cheapest.reduce(bidders.size());
      for (std::size_t i = 0; i < bidders.size(); ++i) {
        Index loser = bidders[i];
        const Index wanted = column_of_[loser] = cheapest.column(i);
        const Cost bid = (cheapest.second(i) | kTaken) - bidder_costs[i][wanted] + overbid;
        const std::size_t column = first_of(loser) + wanted;
        if (HWY_LIKELY(bid >= prices_[column])) {
          prices_[column] = bid;
          std::swap(loser, row_of_[column]);
        }
        waiting_[outbid] = loser;
        outbid += loser != kNone ? 1 : 0;
      }
    }
    return outbid;
  }

  /// Places the waiting rows, with one search at a time in each problem. Returns whether
  /// `most_steps` were enough.
  HWY_INLINE bool search(std::size_t waiting, std::size_t most_steps) {
    // The waiting rows of a problem hold no column, so that entry links each to the next.
    std::array<Index, kMostProblems> heads;
    heads.fill(kNone);
    const int shift = std::countr_zero(slots_);
    for (const Index row : std::span(waiting_, waiting))
      column_of_[row] = std::exchange(heads[row >> shift], row);
    std::array<Search, kMostProblems> searches;
    std::size_t active = 0;
    for (std::size_t k = 0; k < problems_.size(); ++k) {
      if (heads[k] != kNone) searches[active++] = begin_search(heads[k]);
    }
    Cheapest<false> nearest;
    for (; active > 0 && most_steps > 0; --most_steps) {
      for (std::size_t i = 0; i < active; ++i) relax(searches[i], nearest, i);
      nearest.reduce(active);
      for (std::size_t i = active; i-- > 0;) {
        Search& search = searches[i];
        if ((nearest.key(i) & kTaken) != 0) {
          advance(search, nearest.column(i), nearest.key(i));
          continue;
        }
        const Index next = column_of_[search.start];
        augment(search, nearest.column(i), nearest.key(i));
        search = next == kNone ? searches[--active] : begin_search(next);
      }
    }
    return active == 0;
  }

  /// Distances start at 2, so that closing a column never takes one below 0.
  HWY_INLINE Search begin_search(Index row) {
    const Tag d;
    for (std::size_t j = 0; j < width(); j += hn::Lanes(d))
      hn::Store(hn::Set(d, kUnreached), d, distances_ + first_of(row) + j);
    return {.start = row, .row = row, .distance = 2, .paid = 0, .costs = costs_of(row)};
  }

  /// Shortens the paths through the search's row, and finds the nearest open column. A closed
  /// column's distance is below the search's, so that the difference wraps round to a huge key.
  HWY_INLINE void relax(const Search& search, Cheapest<false>& nearest, std::size_t i) {
    const Tag d;
    const std::size_t first = first_of(search.row);
    const Cost* const costs = search.costs;
    const Cost* const prices = prices_ + first;
    Cost* const distances = distances_ + first;
    Index* const via = via_ + first;
    const Vector distance = hn::Set(d, search.distance);
    const Vector offset = hn::Sub(distance, hn::Set(d, search.paid));
    const Vector row = hn::Set(d, search.row);
    nearest.scan(i, width(), [&](std::size_t j) HWY_ATTR {
      const Vector old = hn::Load(d, distances + j);
      const Vector shorter =
          hn::Min(old, hn::Add(hn::Add(hn::Load(d, costs + j), hn::Load(d, prices + j)), offset));
      hn::Store(shorter, d, distances + j);
      hn::Store(hn::IfThenElse(hn::Eq(shorter, old), hn::Load(d, via + j), row), d, via + j);
      return hn::Sub(shorter, distance);
    });
  }

  /// Closes the nearest column, which is taken, and goes on to the row that holds it.
  HWY_INLINE void advance(Search& search, Index column, Cost further) {
    const std::size_t slot = first_of(search.row) + column;
    search.distance += further - kTaken;
    distances_[slot] = search.distance - 1;
    search.row = row_of_[slot];
    search.costs = costs_of(search.row);
    search.paid = search.costs[column] + prices_[slot] - kTaken;
  }

  /// The nearest column is free: raises the prices of the closed ones, and moves the rows along.
  HWY_INLINE void augment(const Search& search, Index column, Cost further) {
    const Tag d;
    const std::size_t first = first_of(search.row);
    const Vector limit = hn::Set(d, search.distance + further - 1);
    for (std::size_t j = first; j < first + width(); j += hn::Lanes(d)) {
      const Vector rise = hn::Sub(limit, hn::Min(limit, hn::Load(d, distances_ + j)));
      hn::Store(hn::Add(hn::Load(d, prices_ + j), rise), d, prices_ + j);
    }
    prices_[first + column] |= kTaken;
    for (Index row = kNone; row != search.start; std::swap(column, column_of_[row]))
      row = row_of_[first + column] = via_[first + column];
  }

  std::span<const Problem> problems_;
  const Cost* table_;
  std::size_t stride_;
  std::size_t columns_;
  std::size_t slots_;
  const Index* rows_;
  const Cost* first_prices_;
  Index* column_of_;
  Index* row_of_;
  Cost* prices_;
  Cost* distances_;
  /// The row from which the search reached each column.
  Index* via_;
  Index* waiting_;
};

template <std::size_t kVectors>
bool solve_unrolled(const AssignmentBatch& batch, Index* scratch, std::size_t gap,
                    std::size_t most_steps) {
  return Solver<kVectors>(batch, scratch, gap).solve(most_steps);
}

template <std::size_t... kVectors>
constexpr auto unrolled_solvers(std::index_sequence<kVectors...> /*counts*/) {
  return std::array{solve_unrolled<kVectors>...};
}

}  // namespace

void approximate_prices(const AssignmentBatch& batch, Index* scratch, std::size_t gap,
                        Cost overbid) {
  Solver<0>(batch, scratch, gap).approximate(overbid);
}

bool solve_assignments(const AssignmentBatch& batch, Index* scratch, std::size_t gap,
                       std::size_t most_steps) {
  constexpr std::size_t kMostUnrolled = std::min(128 / kMostLanes, 2 * kMostLanes);
  static constexpr std::array kSolvers =
      unrolled_solvers(std::make_index_sequence<kMostUnrolled + 1>());
  const std::size_t vectors = (batch.columns + hn::Lanes(Tag()) - 1) / hn::Lanes(Tag());
  return kSolvers[vectors <= kMostUnrolled ? vectors : 0](batch, scratch, gap, most_steps);
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(approximate_prices);
HWY_EXPORT(solve_assignments);

void AssignmentSolver::start(std::size_t count, const Cost* table, std::size_t stride,
                             std::size_t columns) {
  batch_.table = table;
  batch_.stride = stride;
  batch_.columns = columns;
  batch_.slots = std::bit_ceil(padded<Cost>(columns));
  batch_.problems.clear();
  batch_.prices = nullptr;
  batch_.rows.resize(std::max(batch_.rows.size(), count * batch_.slots + 1));
}

bool AssignmentSolver::solve_within(std::size_t most_steps) {
  constexpr std::size_t kArrays = 6;
  // Arrays that are a power of two apart would compete for the same sets of the cache.
  gap_ = batch_.problems.size() * batch_.slots + 13 * kLanes<Cost>;
  Index* const scratch = room_for(scratch_, kArrays * gap_);
  return batch_.columns == 0 ||
         HWY_DYNAMIC_DISPATCH(solve_assignments)(batch_, scratch, gap_, most_steps);
}

void AssignmentSolver::keep_prices() {
  const std::span<const Cost> prices(&scratch_[2 * gap_], batch_.columns);
  const Cost least = std::ranges::min(prices) & ~Cost{1};
  batch_.prices = room_for(prices_, prices.size());
  for (std::size_t j = 0; j < prices.size(); ++j)
    prices_[j] = std::min(prices[j] - least, kLargestCost) & ~Cost{1};
}

std::span<const Index> AssignmentSolver::solve_whole(const Cost* table, Index size) {
  // The auctions cost about twenty steps a row, which only a large problem is sure to repay.
  constexpr std::size_t kCellsSearchedFirst = 4'000'000;
  constexpr int kAuctions = 5;
  constexpr Cost kShrinking = 5;
  if (size == 0) return {};
  start(1, table, padded<Cost>(size), size);
  std::iota(rows_of(0), rows_of(0) + size, 0);
  all_columns_.assign(size, 1);
  all_columns_.resize(padded<Cost>(size), 0);
  add({size, 1, all_columns_.data()});
  if (solve_within(std::max(2 * std::size_t{size}, kCellsSearchedFirst / size)))
    return columns_of(0);

  keep_prices();
  const auto mean_price = static_cast<Cost>(
      std::reduce(prices_.begin(), prices_.begin() + size, std::uint64_t{0}) / size);
  Cost overbid = mean_price / 2;
  for (int auction = 0; auction < kAuctions && overbid > 1; ++auction, overbid /= kShrinking) {
    HWY_DYNAMIC_DISPATCH(approximate_prices)(batch_, scratch_.data(), gap_, overbid & ~Cost{1});
    keep_prices();
  }
  solve();
  return columns_of(0);
}

}  // namespace treeatlas
#endif
