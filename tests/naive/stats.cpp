#include "naive/stats.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

namespace treeatlas::naive {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The other points, nearest first.
std::vector<Index> by_distance(const Matrix& distances, Index point) {
  std::vector<Index> others = all_indices(distances.rows());
  std::erase(others, point);
  std::ranges::stable_sort(others, {}, [&](Index other) { return distances(point, other); });
  return others;
}

double trustworthiness(const Matrix& original, const Matrix& mapped, std::size_t neighbours) {
  const auto n = static_cast<double>(original.rows());
  const auto k = static_cast<double>(neighbours);
  double excess = 0;
  for (Index point = 0; point < original.rows(); ++point) {
    const std::vector<Index> ranking = by_distance(original, point);
    const std::vector<Index> on_map = by_distance(mapped, point);
    for (const Index near : std::span(on_map).first(neighbours)) {
      const auto rank = static_cast<double>(std::ranges::find(ranking, near) - ranking.begin() + 1);
      excess += std::max(0.0, rank - k);
    }
  }
  return 1 - 2 / (n * k * (2 * n - 3 * k - 1)) * excess;
}

}  // namespace

Matrix euclidean(const Matrix& axes, std::size_t dimensions) {
  Matrix distances(axes.cols(), axes.cols());
  for (std::size_t a = 0; a < axes.cols(); ++a) {
    for (std::size_t b = 0; b < axes.cols(); ++b) {
      for (std::size_t axis = 0; axis < dimensions; ++axis) {
        distances(a, b) = std::hypot(distances(a, b), axes(axis, a) - axes(axis, b));
      }
    }
  }
  return distances;
}

double medoid_cost(const Matrix& distances, std::span<const Index> medoids) {
  double cost = 0;
  for (std::size_t point = 0; point < distances.rows(); ++point) {
    double least = kInfinity;
    for (const Index medoid : medoids) least = std::min(least, distances(point, medoid));
    cost += least;
  }
  return cost;
}

double mean_silhouette(const Matrix& distances, const Labels& labels) {
  double total = 0;
  for (std::size_t point = 0; point < labels.size(); ++point) {
    std::map<Index, double> sums;
    std::map<Index, double> counts;
    for (std::size_t other = 0; other < labels.size(); ++other) {
      if (other == point) continue;
      sums[labels[other]] += distances(point, other);
      ++counts[labels[other]];
    }
    if (!counts.contains(labels[point])) continue;
    const double a = sums[labels[point]] / counts[labels[point]];
    double b = kInfinity;
    for (const auto& [label, sum] : sums) {
      if (label != labels[point]) b = std::min(b, sum / counts[label]);
    }
    total += (b - a) / std::max(a, b);
  }
  return total / static_cast<double>(labels.size());
}

double radius_of_union(const Matrix& distances, const Labels& labels, Index a, Index b) {
  std::vector<Index> members = all_indices(labels.size());
  std::erase_if(members, [&](Index point) { return labels[point] != a && labels[point] != b; });
  double radius = kInfinity;
  for (const Index centre : members) {
    double reach = 0;
    for (const Index point : members) reach = std::max(reach, distances(centre, point));
    radius = std::min(radius, reach);
  }
  return radius;
}

double lowest_minimax_merge(const Matrix& distances, const Labels& labels) {
  double lowest = kInfinity;
  for (Index a = 0; a <= std::ranges::max(labels); ++a) {
    for (Index b = 0; b < a; ++b)
      lowest = std::min(lowest, radius_of_union(distances, labels, a, b));
  }
  return lowest;
}

MapQuality map_quality(const Matrix& original, const Matrix& mapped, std::size_t neighbours) {
  const auto mean_over_pairs = [&](const auto& value) {
    double sum = 0;
    for (std::size_t a = 0; a < original.rows(); ++a) {
      for (std::size_t b = 0; b < a; ++b) sum += value(original(a, b), mapped(a, b));
    }
    return 2 * sum / static_cast<double>(original.rows() * (original.rows() - 1));
  };
  const double d = mean_over_pairs([](double x, double) { return x; });
  const double e = mean_over_pairs([](double, double y) { return y; });
  const double dd = mean_over_pairs([&](double x, double) { return (x - d) * (x - d); });
  const double ee = mean_over_pairs([&](double, double y) { return (y - e) * (y - e); });
  const double de = mean_over_pairs([&](double x, double y) { return (x - d) * (y - e); });
  // NOLINTNEXTLINE(readability-suspicious-call-argument): continuity swaps the two spaces
  const double continuity = trustworthiness(mapped, original, neighbours);
  return {trustworthiness(original, mapped, neighbours), continuity, de / std::sqrt(dd * ee)};
}

double spanning_tree_length(const Matrix& distances) {
  std::vector<std::tuple<double, Index, Index>> edges;
  for (Index a = 0; a < distances.rows(); ++a) {
    for (Index b = 0; b < a; ++b) edges.emplace_back(distances(a, b), a, b);
  }
  std::ranges::sort(edges);
  Labels part = all_indices(distances.rows());
  double total = 0;
  for (const auto& [length, a, b] : edges) {
    if (part[a] == part[b]) continue;
    total += length;
    std::ranges::replace(part, Index{part[a]}, Index{part[b]});
  }
  return total;
}

}  // namespace treeatlas::naive
