#pragma once

// Takes many weightings or labellings of the points through a matrix in one pass.

#include <algorithm>
#include <span>
#include <vector>

#include "numeric/row_scans.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// So many share a pass, which is enough to hide the wait for the matrix.
inline constexpr std::size_t kPerPass = 4 * kPanel;

/// Each panel has a row for each point, and a column for each of `kPanel` of the `lists`.
template <typename T>
std::vector<Matrix> panels_of(std::span<const std::vector<T>> lists) {
  std::vector<Matrix> panels((lists.size() + kPanel - 1) / kPanel, {lists[0].size(), kPanel});
  for (std::size_t i = 0; i < lists.size(); ++i) {
    for (std::size_t point = 0; point < lists[i].size(); ++point)
      panels[i / kPanel](point, i % kPanel) = lists[i][point];
  }
  return panels;
}

/// The rows of the first four `points`, from column `left` on. The last stands in for any lacking.
inline FourRows four_rows(const Matrix& matrix, std::span<const Index> points,
                          std::size_t left = 0) {
  FourRows rows{};
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i] = &matrix.row(points[std::min(i, points.size() - 1)])[left];
  return rows;
}

/// Calls `visit` with each four of the `points` in turn, and with fewer at the end.
template <typename Visit>
void in_fours(std::span<const Index> points, const Visit& visit) {
  for (std::size_t first = 0; first < points.size(); first += 4)
    visit(points.subspan(first, std::min<std::size_t>(4, points.size() - first)));
}

}  // namespace treeatlas
