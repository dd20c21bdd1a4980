// A row pays a column's cost plus its price, and always holds a column that is cheapest for it;
// once every row holds one, the assignment is optimal. A few rounds of auction, in which the rows
// bid at once and so keep the processor busy, place most rows. Dijkstra's search, in which every
// step waits for the one before, places the rest. Earlier searches leave many columns equally
// near, so a step closes all of those at once.
//
// Prices start at most `kLargestCost` and rise only while a free column keeps its own, so they
// stay below twice that, and path lengths below five times.

#include "numeric/assignment.hpp"

#include <algorithm>
#include <array>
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

/// A column's flags are ORed into what it would cost before the search for the cheapest: among
/// equals a free column (0) then wins, and a closed one never does.
constexpr Cost kTaken = 1;
constexpr Cost kClosed = ~Cost{0};
/// The columns whose bits are taken together.
constexpr std::size_t kWord = 64;

/// With `kVectors` above 0, the columns fill that many vectors, and the loops over them unroll.
template <std::size_t kVectors>
class Solver {
 public:
  Solver(std::span<const Cost* const> rows, Cost* prices, Index* scratch)
      : rows_(rows.data()),
        size_(rows.size()),
        prices_(prices),
        row_of_(scratch),
        col_of_(row_of_ + padded<Cost>(size_)),
        flags_(col_of_ + padded<Cost>(size_)),
        search_flags_(flags_ + padded<Cost>(size_)),
        distances_(search_flags_ + padded<Cost>(size_)),
        via_(distances_ + padded<Cost>(size_)),
        waiting_(via_ + padded<Cost>(size_)) {}

  HWY_INLINE void run() {
    constexpr int kAuctionRounds = 4;
    const Tag d;
    for (std::size_t j = 0; j < width(); j += hn::Lanes(d)) {
      hn::Store(hn::Set(d, kNone), d, row_of_ + j);
      hn::Store(hn::Iota(d, static_cast<Index>(j)), d, waiting_ + j);
      hn::Store(hn::IfThenZeroElse(hn::FirstN(d, size_ - j), hn::Set(d, kClosed)), d, flags_ + j);
    }
    std::size_t waiting = size_;
    for (int round = 0; round < kAuctionRounds && waiting > 1; ++round) waiting = auction(waiting);
    for (std::size_t i = 0; i < waiting; ++i) augment(waiting_[i]);
    const Vector least = hn::Set(d, *std::min_element(prices_, prices_ + size_));
    for (std::size_t j = 0; j < width(); j += hn::Lanes(d)) {
      hn::Store(hn::Sub(hn::Load(d, prices_ + j), least), d, prices_ + j);
    }
  }

 private:
  struct Cheapest {
    Index column;
    /// The next cheapest key.
    Cost second;
  };

  HWY_INLINE std::size_t width() const {
    return kVectors > 0 ? kVectors * hn::Lanes(Tag()) : size_;
  }

  /// The least of `keys(j)` over the vectors of columns.
  template <typename Keys>
  HWY_INLINE Cheapest cheapest(const Keys& keys) const {
    const Tag d;
    Vector best = keys(0);
    Vector second = hn::Set(d, kClosed);
    Vector columns = hn::Iota(d, 0);
    Vector where = columns;
    for (std::size_t j = hn::Lanes(d); j < width(); j += hn::Lanes(d)) {
      columns = hn::Add(columns, hn::Set(d, static_cast<Cost>(hn::Lanes(d))));
      const Vector key = keys(j);
      const Vector lower = hn::Min(best, key);
      second = hn::Min(second, hn::Max(best, key));
      where = hn::IfThenElse(hn::Eq(lower, best), where, columns);
      best = lower;
    }
    const Vector least = hn::MinOfLanes(d, best);
    const auto lane = static_cast<Index>(hn::FindKnownFirstTrue(d, hn::Eq(best, least)));
    Cheapest found{lane, 0};
    if constexpr (kVectors != 1) {
      HWY_ALIGN std::array<Index, kLanes<Cost>> lanes;
      hn::Store(where, d, lanes.data());
      found.column = lanes[lane];
    }
    const auto is_best = hn::Eq(hn::Iota(d, 0), hn::Set(d, lane));
    found.second = hn::GetLane(hn::MinOfLanes(d, hn::IfThenElse(is_best, second, best)));
    return found;
  }

  /// Sets one column's entry by a whole-vector store, which the next load need not wait for.
  HWY_INLINE static void set_lane(Cost* values, Index column, Cost value) {
    const Tag d;
    const auto first = static_cast<Index>(kVectors == 1 ? 0 : column / hn::Lanes(d) * hn::Lanes(d));
    const auto here = hn::Eq(hn::Iota(d, 0), hn::Set(d, column - first));
    hn::Store(hn::IfThenElse(here, hn::Set(d, value), hn::Load(d, values + first)), d,
              values + first);
  }

  /// Each waiting row bids for its cheapest column as much as leaves it cheapest, and the highest
  /// bid takes the column. Returns how many rows then wait.
  HWY_INLINE std::size_t auction(std::size_t waiting) {
    const Tag d;
    Cost* const bids = distances_;
    for (std::size_t i = 0; i < waiting; ++i) {
      const Cost* const costs = rows_[waiting_[i]];
      const Cheapest found = cheapest([&](std::size_t j) HWY_ATTR {
        return hn::Or(hn::Add(hn::Load(d, costs + j), hn::Load(d, prices_ + j)),
                      hn::Load(d, flags_ + j));
      });
      col_of_[waiting_[i]] = found.column;
      bids[i] = (found.second & ~kTaken) - costs[found.column];
    }
    std::size_t outbid = 0;
    for (std::size_t i = 0; i < waiting; ++i) {
      const Index bidder = waiting_[i];
      const Index column = col_of_[bidder];
      const Index holder = row_of_[column];
      // Written with masks, since who wins cannot be predicted.
      const Index wins = 0U - static_cast<Index>(bids[i] >= prices_[column]);
      const Index loser = (holder & wins) | (bidder & ~wins);
      row_of_[column] = holder ^ bidder ^ loser;
      prices_[column] = std::max(prices_[column], bids[i]);
      flags_[column] = kTaken;
      waiting_[outbid] = loser;
      outbid += loser != kNone ? 1 : 0;
    }
    return outbid;
  }

  /// The least key of an open column, in every lane.
  HWY_INLINE Vector least_key() const {
    const Tag d;
    Vector least = key_at(0);
    for (std::size_t j = hn::Lanes(d); j < width(); j += hn::Lanes(d))
      least = hn::Min(least, key_at(j));
    return hn::MinOfLanes(d, least);
  }

  HWY_INLINE Vector key_at(std::size_t j) const {
    return hn::Or(hn::Load(Tag(), distances_ + j), hn::Load(Tag(), search_flags_ + j));
  }

  /// Closes those of the `kWord` columns from `first` whose key is the `least`, and returns their
  /// bits.
  HWY_INLINE std::uint64_t close_least(std::size_t first, Vector least) {
    const Tag d;
    std::uint64_t closed = 0;
    for (std::size_t j = first; j < std::min(first + kWord, width()); j += hn::Lanes(d)) {
      const auto is_least = hn::Eq(key_at(j), least);
      std::uint64_t bits = 0;
      hn::StoreMaskBits(d, is_least, reinterpret_cast<std::uint8_t*>(&bits));
      closed |= bits << (j - first);
      hn::Store(hn::IfThenElse(is_least, hn::Set(d, kClosed), hn::Load(d, search_flags_ + j)), d,
                search_flags_ + j);
    }
    return closed;
  }

  /// Shortens the paths through the row that holds this column, which is at the `distance`.
  HWY_INLINE void relax(std::size_t column, Vector distance) {
    const Tag d;
    const Index row = row_of_[column];
    const Cost* const costs = rows_[row];
    const Vector offset =
        hn::Sub(hn::Sub(distance, hn::Set(d, prices_[column])), hn::Set(d, costs[column]));
    const Vector from = hn::Set(d, row);
    for (std::size_t j = 0; j < width(); j += hn::Lanes(d)) {
      const Vector old = hn::Load(d, distances_ + j);
      const Vector through =
          hn::Add(hn::Add(hn::Load(d, costs + j), hn::Load(d, prices_ + j)), offset);
      const Vector shorter = hn::Min(old, through);
      hn::Store(shorter, d, distances_ + j);
      hn::Store(hn::IfThenElse(hn::Eq(shorter, old), hn::Load(d, via_ + j), from), d, via_ + j);
    }
  }

  /// Places a row along the shortest alternating path to a free column.
  HWY_INLINE void augment(Index start) {
    const Tag d;
    for (std::size_t j = 0; j < width(); j += hn::Lanes(d)) {
      hn::Store(hn::Add(hn::Load(d, rows_[start] + j), hn::Load(d, prices_ + j)), d,
                distances_ + j);
      hn::Store(hn::Set(d, start), d, via_ + j);
      hn::Store(hn::Load(d, flags_ + j), d, search_flags_ + j);
    }
    Vector least = least_key();
    for (; (hn::GetLane(least) & kTaken) != 0; least = least_key()) {
      const Vector distance = hn::Sub(least, hn::Set(d, kTaken));
      for (std::size_t first = 0; first < width(); first += kWord) {
        for (std::uint64_t tied = close_least(first, least); tied != 0; tied &= tied - 1)
          relax(first + hwy::Num0BitsBelowLS1Bit_Nonzero64(tied), distance);
      }
    }
    std::size_t first = 0;
    std::uint64_t free = close_least(0, least);
    while (free == 0) free = close_least(first += kWord, least);
    auto column = static_cast<Index>(first + hwy::Num0BitsBelowLS1Bit_Nonzero64(free));
    for (std::size_t j = 0; j < width(); j += hn::Lanes(d)) {
      const Vector rise = hn::Sub(least, hn::Min(least, hn::Load(d, distances_ + j)));
      hn::Store(hn::Add(hn::Load(d, prices_ + j), rise), d, prices_ + j);
    }
    set_lane(flags_, column, kTaken);
    for (Index row = kNone; row != start; std::swap(column, col_of_[row]))
      row = row_of_[column] = via_[column];
  }

  const Cost* const* rows_;
  std::size_t size_;
  Cost* prices_;
  Index* row_of_;
  Index* col_of_;
  Cost* flags_;
  Cost* search_flags_;
  Cost* distances_;
  /// The row from which the search reached each column.
  Index* via_;
  Index* waiting_;
};

template <std::size_t kVectors>
void solve_unrolled(std::span<const Cost* const> rows, Cost* prices, Index* scratch) {
  Solver<kVectors>(rows, prices, scratch).run();
}

}  // namespace

void solve_assignment(std::span<const Cost* const> rows, Cost* prices, Index* scratch) {
  static constexpr std::array kSolvers{solve_unrolled<0>, solve_unrolled<1>, solve_unrolled<2>,
                                       solve_unrolled<3>, solve_unrolled<4>, solve_unrolled<5>,
                                       solve_unrolled<6>};
  const std::size_t vectors = (rows.size() + hn::Lanes(Tag()) - 1) / hn::Lanes(Tag());
  kSolvers[vectors < kSolvers.size() ? vectors : 0](rows, prices, scratch);
}

void select_columns(std::span<const Cost* const> rows, std::span<const Index> columns, Cost* out,
                    std::size_t stride) {
  const Tag d;
  const std::size_t lanes = hn::Lanes(d);
  const Vector lane_bits = hn::Set(d, static_cast<Cost>(lanes - 1));
  // Each vector of the result draws on a few vectors of the source, the same in every row.
  for (std::size_t first = 0; first < columns.size(); first += lanes) {
    const std::size_t last = columns[std::min(first + lanes, columns.size()) - 1];
    const Vector wanted = hn::Load(d, columns.data() + first);
    const auto shuffle = hn::IndicesFromVec(d, hn::And(wanted, lane_bits));
    const std::size_t begin = columns[first] / lanes * lanes;
    for (std::size_t source = begin; source <= last; source += lanes) {
      const auto here =
          hn::Eq(hn::AndNot(lane_bits, wanted), hn::Set(d, static_cast<Cost>(source)));
      if (hn::AllFalse(d, here)) continue;
      Cost* to = out + first;
      for (const Cost* const row : rows) {
        const Vector picked = hn::TableLookupLanes(hn::Load(d, row + source), shuffle);
        hn::Store(source == begin ? picked : hn::IfThenElse(here, picked, hn::Load(d, to)), d, to);
        to += stride;
      }
    }
  }
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(solve_assignment);
HWY_EXPORT(select_columns);

std::span<const Index> AssignmentSolver::solve(std::span<const Cost* const> rows, Cost* prices) {
  constexpr std::size_t kArrays = 7;
  if (rows.empty()) return {};
  Index* const scratch = room_for(scratch_, kArrays * padded<Cost>(rows.size()));
  HWY_DYNAMIC_DISPATCH(solve_assignment)(rows, prices, scratch);
  return {scratch, rows.size()};
}

void select_columns(std::span<const Cost* const> rows, std::span<const Index> columns, Cost* out,
                    std::size_t stride) {
  HWY_DYNAMIC_DISPATCH(select_columns)(rows, columns, out, stride);
}

}  // namespace treeatlas
#endif
