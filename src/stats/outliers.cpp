#include "treeatlas/stats/outliers.hpp"

#include <algorithm>
#include <cmath>

#include "treeatlas/stats/cluster_search.hpp"
#include "treeatlas/stats/descriptive.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kFewestPoints = 8;
constexpr std::size_t kNeighbours = 10;
constexpr double kRanges = 3;
constexpr double kMedians = 1.75;

bool has_company(std::span<const double> row, std::span<const std::size_t> counts, double radius,
                 const SmallestCluster& smallest) {
  std::size_t points = 0;
  std::size_t trees = 0;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i] > radius) continue;
    ++points;
    trees += counts[i];
  }
  return smallest.admits(points, trees);
}

}  // namespace

Outliers find_outliers(const Matrix& distances, std::span<const std::size_t> counts,
                       const Context& context) {
  constexpr std::size_t kBlock = 64;
  const std::size_t size = distances.rows();
  Outliers outliers{.isolation = std::vector(size, kNA), .is_outlier = std::vector(size, false)};
  if (size < kFewestPoints) return outliers;

  const std::size_t neighbours = std::min(kNeighbours, (size - 1) / 3);
  parallel_blocks(context, size, kBlock, [&](std::size_t begin, std::size_t end) {
    std::vector<double> nearest(neighbours + 1);  // with the point itself
    for (std::size_t i = begin; i < end; ++i) {
      std::ranges::partial_sort_copy(distances.row(i), nearest);
      outliers.isolation[i] = nearest.back();
    }
  });
  std::vector<double> sorted = outliers.isolation;
  std::ranges::sort(sorted);
  const double upper = quantile(sorted, 0.75);
  outliers.fence = std::max(upper + kRanges * (upper - quantile(sorted, 0.25)),
                            kMedians * quantile(sorted, 0.5));
  const SmallestCluster smallest(counts);
  for (std::size_t i = 0; i < size; ++i) {
    const double radius = std::max(outliers.fence, outliers.isolation[i] / 2);
    outliers.is_outlier[i] = outliers.isolation[i] > outliers.fence &&
                             !has_company(distances.row(i), counts, radius, smallest);
  }
  return outliers;
}

}  // namespace treeatlas
