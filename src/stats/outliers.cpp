#include "treeatlas/stats/clustering.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "stats/descriptive.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kFewestToJudge = 8;
constexpr double kRanges = 3;
constexpr double kMedians = 1.75;
constexpr double kFenceAmongCopies = 0.25;

bool has_company(std::span<const double> row, std::span<const std::size_t> counts, double radius,
                 const SmallestCluster& smallest) {
  std::size_t points = 0;
  std::size_t trees = 0;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!(row[i] <= radius)) continue;
    ++points;
    trees += counts[i];
  }
  return smallest.admits(points, trees);
}

bool lies_out(std::span<const double> row, std::span<const std::size_t> counts, double isolation,
              double fence, const SmallestCluster& smallest) {
  return isolation > fence && !has_company(row, counts, std::max(fence, isolation / 2), smallest);
}

}  // namespace

Outliers find_outliers(const Matrix& distances, std::span<const std::size_t> counts,
                       const Context& context, double least_fence) {
  constexpr std::size_t kBlock = 64;
  const std::size_t size = distances.rows();
  Outliers outliers{.isolation = std::vector(size, kNA), .is_outlier = std::vector(size, false)};
  if (size < kFewestToJudge) return outliers;

  const std::size_t neighbours = std::min(kIsolationNeighbours, (size - 1) / 3);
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
  outliers.fence = std::max({upper + kRanges * (upper - quantile(sorted, 0.25)),
                             kMedians * quantile(sorted, 0.5), least_fence});
  // Most points coincide when they are prunings of one tree, and distances are then normalised.
  if (outliers.fence == 0) outliers.fence = kFenceAmongCopies;
  const SmallestCluster smallest(counts);
  for (std::size_t i = 0; i < size; ++i) {
    outliers.is_outlier[i] =
        lies_out(distances.row(i), counts, outliers.isolation[i], outliers.fence, smallest);
  }
  return outliers;
}

double isolation_among(std::span<const double> row) {
  std::vector<double> known(kIsolationNeighbours, std::numeric_limits<double>::infinity());
  std::ranges::copy_if(row, std::back_inserter(known), [](double d) { return !std::isnan(d); });
  std::ranges::nth_element(known, known.begin() + kIsolationNeighbours - 1);
  return known[kIsolationNeighbours - 1];
}

bool is_outlier_among(std::span<const double> row, std::span<const std::size_t> counts,
                      double fence) {
  return lies_out(row, counts, isolation_among(row), fence, SmallestCluster(counts));
}

}  // namespace treeatlas
