#pragma once

// When trees are too many to compare in all their pairs, a sample is analysed and the others are
// placed by it; see docs/large.md.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/base/matrix.hpp"
#include "treeatlas/stats/placing.hpp"

namespace treeatlas {

struct SampleOptions {
  static constexpr std::size_t kSmallest = 50;

  /// The most trees to compare in all their pairs. 0 leaves it to the memory budget and the work.
  std::size_t size = 0;
  /// Compare them all, however long that takes.
  bool exact = false;
  /// The estimated work, on one core, beyond which a sample is taken. Each step of the large-sample
  /// route aims at a fixed part of it.
  double most_seconds = 900;
};

/// Why a sample was taken, and how well it serves.
struct Sampling {
  enum class Reason : std::uint8_t { kMemory, kWork, kAsked };

  Reason reason = Reason::kAsked;
  /// What the exact route would take: bytes, and very roughly seconds on one core.
  double exact_bytes = 0;
  double exact_seconds = 0;
  /// The number of points that it was drawn from.
  std::size_t population = 0;
  /// In increasing order.
  std::vector<Index> points;
  /// 0 if the others needed none to be placed.
  std::size_t landmarks = 0;
  /// If not empty, a cheaper metric by which they were placed.
  std::string guide;
  PlacingError placing;

  /// For each of `count` points, 1 if it is in the sample, and otherwise 0.
  std::vector<double> membership(std::size_t count) const;
};

/// "Large sample: all pairs would take 80 GB of memory, so", or the like.
std::string why_sampled(const Sampling& sampling);

/// A sentence on how the others were placed and how well, or nothing if there were no landmarks.
std::string on_placing(const Sampling& sampling, bool with_clusters);

}  // namespace treeatlas
