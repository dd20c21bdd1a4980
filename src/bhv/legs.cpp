// Edges that no chain of conflicts connects are independent, so each connected part is solved
// alone. A part is one leg unless a vertex cover of its conflicts weighs under 1, where each side's
// squared lengths are scaled to sum to 1. A maximum flow finds the lightest cover, which cuts the
// part in two. A cut that only rounding causes is harmless: its two legs turn at the same moment.

#include "bhv/legs.hpp"

#include <algorithm>
#include <cmath>

namespace treeatlas::bhv {
namespace {

/// In `via_flow_`: the search started here.
constexpr Index kSource = kNone - 1;
/// Shorter edges count as absent, since their squares would be lost.
constexpr double kShortest = 1e-140;

double norm_of(std::span<const double> lengths, std::span<const Index> edges) {
  double sum = 0;
  for (const Index edge : edges) sum += lengths[edge] * lengths[edge];
  return std::sqrt(sum);
}

bool take_bit(std::vector<Word>& bits, Index position) {
  Word& word = bits[position / kWordBits];
  return (std::exchange(word, word & ~bit_of(position)) & bit_of(position)) != 0;
}

void set_bits(std::vector<Word>& bits, std::span<const Index> positions) {
  for (const Index position : positions) bits[position / kWordBits] |= bit_of(position);
}

/// Clears the `bits` that `row` has too, and visits them.
template <typename Visit>
void take_common_bits(std::vector<Word>& bits, const Word* row, const Visit& visit) {
  for (std::size_t w = 0; w < bits.size(); ++w) {
    const Word common = bits[w] & row[w];
    bits[w] ^= common;
    for_each_bit(common, w, visit);
  }
}

}  // namespace

void LegSolver::start_side(Side& side, std::span<const double> lengths,
                           const std::vector<Word>& conflicts) {
  side.lengths = lengths;
  side.conflicts = conflicts.data();
  side.leg.assign(lengths.size(), kNone);
  side.free.assign(words_for(lengths.size()), 0);
  side.left.resize(lengths.size());
  side.waiting.clear();
  for (Index edge = 0; edge < lengths.size(); ++edge) {
    if (lengths[edge] > kShortest) side.waiting.push_back(edge);
  }
}

std::span<const Leg> LegSolver::solve(const Conflicts& conflicts, std::span<const double> x,
                                      std::span<const double> y) {
  start_side(sides_[0], x, conflicts.of_first);
  start_side(sides_[1], y, conflicts.of_second);
  legs_.clear();
  problems_.assign(1, {0, 0});
  while (!problems_.empty()) {
    const std::array starts{problems_.back().first, problems_.back().second};
    problems_.pop_back();
    for (std::size_t i = 0; i < 2; ++i) {
      Side& side = sides_[i];
      side.current.assign(side.waiting.begin() + static_cast<std::ptrdiff_t>(starts[i]),
                          side.waiting.end());
      side.waiting.resize(starts[i]);
      set_bits(side.free, side.current);
    }
    solve_parts();
  }
  return legs_;
}

void LegSolver::solve_parts() {
  auto& [first, second] = sides_;
  for (std::size_t i = 0; i < 2; ++i) {
    for (const Index edge : sides_[i].current) {
      if (!take_bit(sides_[i].free, edge)) continue;
      gather_part(i, edge);
      const Leg leg{norm_of(first.lengths, first.part), norm_of(second.lengths, second.part)};
      if (first.part.size() > 1 && second.part.size() > 1 && cut(leg)) continue;
      for (Side& side : sides_) {
        for (const Index member : side.part) side.leg[member] = static_cast<Index>(legs_.size());
      }
      legs_.push_back(leg);
    }
  }
}

void LegSolver::gather_part(std::size_t side, Index edge) {
  sides_[side].part.assign(1, edge);
  sides_[1 - side].part.clear();
  for (std::array<std::size_t, 2> done{}; done[side] < sides_[side].part.size(); side = 1 - side) {
    const Side& from = sides_[side];
    Side& to = sides_[1 - side];
    for (; done[side] < from.part.size(); ++done[side]) {
      take_common_bits(to.free, from.conflicts + from.part[done[side]] * to.free.size(),
                       [&](Index other) { to.part.push_back(other); });
    }
  }
}

bool LegSolver::cut(Leg leg) {
  auto& [first, second] = sides_;
  for (const Index edge : first.part)
    first.left[edge] = squared(first.lengths[edge] / leg.shrinking);
  for (const Index edge : second.part)
    second.left[edge] = squared(second.lengths[edge] / leg.growing);
  flows_.clear();
  via_flow_.resize(first.lengths.size());
  via_second_.resize(first.lengths.size());
  via_first_.resize(second.lengths.size());
  first_flow_.resize(second.lengths.size());
  for (const Index edge : second.part) first_flow_[edge] = kNone;
  send_greedily();
  while (search()) {
    for (const Index sink : sinks_) augment(sink);
  }
  if (queue_.empty() || queue_.size() == first.part.size()) return false;

  for (const bool reached : {false, true}) {
    problems_.emplace_back(first.waiting.size(), second.waiting.size());
    for (const Index edge : first.part) {
      if ((via_flow_[edge] != kNone) == reached) first.waiting.push_back(edge);
    }
    for (const Index edge : second.part) {
      if (((unreached_[edge / kWordBits] & bit_of(edge)) == 0) == reached)
        second.waiting.push_back(edge);
    }
  }
  return true;
}

void LegSolver::send_greedily() {
  auto& [first, second] = sides_;
  std::vector<Word>& hungry = unreached_;
  hungry.assign(second.free.size(), 0);
  set_bits(hungry, second.part);
  for (const Index from : first.part) {
    double& left = first.left[from];
    for (std::size_t w = 0; w < hungry.size(); ++w) {
      for (Word open = hungry[w] & first.conflicts[from * hungry.size() + w]; open != 0 && left > 0;
           open &= open - 1) {
        const std::size_t to = w * kWordBits + std::countr_zero(open);
        const double amount = std::min(left, second.left[to]);
        left -= amount;
        second.left[to] -= amount;
        if (second.left[to] == 0) hungry[w] ^= bit_of(to);
        flows_.push_back(
            {from, std::exchange(first_flow_[to], static_cast<Index>(flows_.size())), amount});
      }
    }
  }
}

/// Breadth first from every edge that has some left to send; whether it reaches any that can take.
bool LegSolver::search() {
  auto& [first, second] = sides_;
  std::ranges::fill(unreached_, 0);
  set_bits(unreached_, second.part);
  queue_.clear();
  sinks_.clear();
  for (const Index edge : first.part) {
    via_flow_[edge] = first.left[edge] > 0 ? kSource : kNone;
    if (first.left[edge] > 0) queue_.push_back(edge);
  }
  for (std::size_t next = 0; next < queue_.size(); ++next) {
    const Index from = queue_[next];
    take_common_bits(unreached_, first.conflicts + from * unreached_.size(), [&](Index to) {
      via_first_[to] = from;
      if (sides_[1].left[to] > 0) sinks_.push_back(to);
      for (Index flow = first_flow_[to]; flow != kNone; flow = flows_[flow].next) {
        const Index sender = flows_[flow].from;
        if (flows_[flow].amount == 0 || via_flow_[sender] != kNone) continue;
        via_flow_[sender] = flow;
        via_second_[sender] = to;
        queue_.push_back(sender);
      }
    });
  }
  return !sinks_.empty();
}

/// The path's narrowest place ends at exactly 0, so no tolerance is needed.
void LegSolver::augment(Index sink) {
  double amount = sides_[1].left[sink];
  Index from = via_first_[sink];
  for (; via_flow_[from] != kSource; from = via_first_[via_second_[from]]) {
    amount = std::min(amount, flows_[via_flow_[from]].amount);
  }
  amount = std::min(amount, sides_[0].left[from]);
  if (amount == 0) return;
  sides_[0].left[from] -= amount;
  sides_[1].left[sink] -= amount;
  for (Index to = sink;; to = via_second_[from]) {
    from = via_first_[to];
    add_flow(from, to, amount);
    if (via_flow_[from] == kSource) return;
    flows_[via_flow_[from]].amount -= amount;
  }
}

void LegSolver::add_flow(Index from, Index to, double amount) {
  for (Index flow = first_flow_[to]; flow != kNone; flow = flows_[flow].next) {
    if (flows_[flow].from != from) continue;
    flows_[flow].amount += amount;
    return;
  }
  flows_.push_back(
      {from, std::exchange(first_flow_[to], static_cast<Index>(flows_.size())), amount});
}

}  // namespace treeatlas::bhv
