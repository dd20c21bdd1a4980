#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace treeatlas {

/// Every vector of `rows` with every vector of `cols`. The vectors are aligned, and padded with
/// zeros to `length`.
template <typename T>
struct VectorPairs {
  std::span<const T* const> rows;
  std::span<const T* const> cols;
  std::size_t length = 0;
  /// Pairs on and below the diagonal may be skipped.
  bool upper_only = false;
};

/// The largest difference between two counts that `add_squared_differences` takes.
inline constexpr std::size_t kLargestCountDifference = 2000;

/// These add each pair's sum over the coordinates to `sums`, row by row. They subtract before they
/// multiply, so near-identical vectors lose no precision, and counts are summed exactly.
void add_squared_differences(const VectorPairs<std::int16_t>& pairs, std::size_t largest_difference,
                             std::span<double> sums);
void add_squared_differences(const VectorPairs<double>& pairs, std::span<double> sums);
void add_absolute_differences(const VectorPairs<double>& pairs, std::span<double> sums);

}  // namespace treeatlas
