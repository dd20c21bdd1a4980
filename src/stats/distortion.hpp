#pragma once

// Measures of a map beyond those of maps.hpp.

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "treeatlas/base/matrix.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {

/// Kendall's tau-b of one list with any number of others, each in O(n log n) (Knight 1966). The
/// values are not negative.
class Kendall {
 public:
  explicit Kendall(std::span<const float> first);
  /// NA if either has no spread.
  double with(std::span<const float> second) const;

 private:
  /// Equal values have equal ranks, from 0 with none missed.
  std::vector<std::uint32_t> ranks_;
  std::uint32_t levels_ = 0;
  double tied_pairs_ = 0;
};

/// The pairs of points that some measures are taken on: all of them, or a random sample.
class PairSample {
 public:
  /// The standard error of a rank correlation on so many is about 0.001.
  static constexpr std::size_t kMostPairs = std::size_t{1} << 19U;

  PairSample(const Matrix& distances, std::uint64_t seed, std::size_t most = kMostPairs);

  bool is_whole() const { return is_whole_; }
  std::span<const std::pair<Index, Index>> pairs() const { return pairs_; }
  /// Over the largest of them.
  std::span<const float> original() const { return original_; }
  /// On the first `dimensions` of the `axes`, over the largest of them.
  std::vector<float> mapped(const Matrix& axes, std::size_t dimensions) const;
  CorrelationDimension correlation_dimension() const;

 private:
  std::vector<std::pair<Index, Index>> pairs_;
  std::vector<float> original_;
  double unit_ = 1;
  bool is_whole_;
};

/// The mapped length of the original distances' spanning tree over the length of the map's own: 1
/// if nothing is torn (Smith 2022). NA if the map is one place.
double tree_extension(std::span<const Index> spanning_tree, const Matrix& axes,
                      std::size_t dimensions);

}  // namespace treeatlas
