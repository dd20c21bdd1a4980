#include "stats/undefined.hpp"

#include <algorithm>
#include <cmath>

namespace treeatlas {

std::vector<Index> comparable_points(const Matrix& distances, std::span<const std::size_t> counts) {
  std::vector<Index> points = all_indices(distances.rows());
  std::vector<std::ptrdiff_t> undefined;
  for (const Index point : points) {
    undefined.push_back(
        std::ranges::count_if(distances.row(point), [](double d) { return std::isnan(d); }));
  }
  while (true) {
    const Index worst = std::ranges::max(points, {}, [&](Index point) {
      return std::pair(undefined[point],
                       counts.empty() ? 0 : -static_cast<std::ptrdiff_t>(counts[point]));
    });
    if (2 * undefined[worst] < std::ssize(points)) return points;
    std::erase(points, worst);
    for (const Index point : points)
      undefined[point] -= std::isnan(distances(worst, point)) ? 1 : 0;
  }
}

Index first_incomparable(const Matrix& distances, std::span<const std::size_t> counts) {
  const std::vector<Index> kept = comparable_points(distances, counts);
  Index point = 0;
  while (point < kept.size() && kept[point] == point) ++point;
  return point < distances.rows() ? point : kNone;
}

std::size_t estimate_undefined(Matrix& distances) {
  if (std::ranges::none_of(distances.values(), [](double d) { return std::isnan(d); })) return 0;
  const std::size_t size = distances.rows();
  std::vector<double> sums(size);
  std::vector<double> known(size, -1);  // less the point's distance to itself
  for (std::size_t a = 0; a < size; ++a) {
    for (const double distance : distances.row(a)) {
      if (std::isnan(distance)) continue;
      sums[a] += distance;
      ++known[a];
    }
  }
  const double overall = std::accumulate(sums.begin(), sums.end(), 0.0) /
                         std::max(1.0, std::accumulate(known.begin(), known.end(), 0.0));
  const auto mean = [&](std::size_t point) {
    return known[point] > 0 ? sums[point] / known[point] : overall;
  };
  std::size_t replaced = 0;
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (!std::isnan(distances(a, b))) continue;
      distances(a, b) = distances(b, a) = (mean(a) + mean(b)) / 2;
      ++replaced;
    }
  }
  return replaced;
}

}  // namespace treeatlas
