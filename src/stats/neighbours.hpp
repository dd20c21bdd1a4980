#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// Replaces `neighbours`, which must be distinct, by the nearest points. Ties go by input order. A
/// good guess saves time.
template <typename T>
void find_nearest(std::span<const T> row, std::vector<Index>& neighbours) {
  const std::size_t k = neighbours.size();
  if (k == 0) return;
  const auto key = [&](Index point) { return std::pair(row[point], point); };
  T limit = row[std::ranges::max(neighbours, {}, key)];
  const auto keep_nearest = [&] {
    std::ranges::nth_element(neighbours, neighbours.begin() + static_cast<std::ptrdiff_t>(k) - 1,
                             {}, key);
    neighbours.resize(k);
    limit = row[neighbours.back()];
  };
  neighbours.clear();
  for (Index point = 0; point < row.size(); ++point) {
    if (row[point] > limit) continue;
    neighbours.push_back(point);
    if (neighbours.size() == 4 * k) keep_nearest();
  }
  keep_nearest();
}

/// The `k` nearest other points, or all of them, in increasing order of index.
inline std::vector<Index> neighbours_of(const Matrix& distances, std::size_t point, std::size_t k) {
  std::vector<Index> nearest = all_indices(std::min(k + 1, distances.rows()));
  find_nearest(distances.row(point), nearest);
  if (std::erase(nearest, point) == 0) nearest.pop_back();
  std::ranges::sort(nearest);
  return nearest;
}

}  // namespace treeatlas
