#pragma once

// A tree's events are its branchings and its sampling times, and interval j follows event j. For
// j <= i, F(i, j) counts the branches that span all of intervals j to i, and a genealogy's matrix
// is that times their summed length. Matrices here are lower triangles, row by row.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "treeatlas/ranked/genealogy.hpp"

namespace treeatlas::ranked {

/// For each branching, room for the sampling times that follow it before the next. Trees can be
/// compared entry by entry once each is padded with idle events to fill the same room.
using Alignment = std::vector<Index>;

/// Widens `alignment`, which may be empty, to hold the tree.
void make_room(Alignment& alignment, const Genealogy& tree);

/// A tree's events under an alignment.
struct Events {
  Events() = default;
  Events(const Genealogy& tree, const Alignment& alignment);

  std::size_t size() const { return times.size(); }

  std::vector<double> times;
  /// The event of each branching.
  std::vector<Index> branchings;
  /// For each event in turn, the events at which the branches that end there began.
  std::vector<Index> origins;
  std::vector<Index> origin_starts;
};

/// Makes the rows of a tree's matrix one after another, in linear memory.
template <typename T>
class MatrixRows {
 public:
  void start(const Events& events, bool with_times) {
    events_ = &events;
    with_times_ = with_times;
    counts_.clear();
    next_branching_ = 0;
  }

  /// Writes the next row, which is one longer than the last.
  void write(T* out) {
    const auto event = static_cast<Index>(counts_.size());
    counts_.push_back(counts_.empty() ? 0 : counts_.back());
    for (Index i = events_->origin_starts[event]; i < events_->origin_starts[event + 1]; ++i) {
      for (T& count : std::span(counts_).subspan(events_->origins[i])) --count;
    }
    if (next_branching_ < events_->branchings.size() &&
        events_->branchings[next_branching_] == event) {
      counts_.back() += 2;
      ++next_branching_;
    }
    if (!with_times_) {
      std::ranges::copy(counts_, out);
      return;
    }
    const double* const times = events_->times.data();
    const double end = times[event + 1];
    for (std::size_t j = 0; j <= event; ++j) out[j] = static_cast<T>(counts_[j] * (times[j] - end));
  }

 private:
  const Events* events_ = nullptr;
  bool with_times_ = false;
  std::vector<T> counts_;
  std::size_t next_branching_ = 0;
};

/// Where entry (i, j) of a lower triangle is.
constexpr std::size_t entry(std::size_t i, std::size_t j) { return i * (i + 1) / 2 + j; }

std::vector<double> matrix_of(const Events& events, bool with_times);
/// Under the tree's own alignment.
std::vector<double> f_matrix(const Genealogy& tree);
/// The code of an isochronous F-matrix; none if it is not one.
std::optional<Code> code_of(std::span<const double> matrix);

double squared_distance(std::span<const double> a, std::span<const double> b);

}  // namespace treeatlas::ranked
