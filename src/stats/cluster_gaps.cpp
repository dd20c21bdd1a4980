#include "stats/cluster_gaps.hpp"

#include <algorithm>
#include <array>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>

#include "stats/descriptive.hpp"

namespace treeatlas {
namespace {

/// For each point, its mean squared distance to each cluster.
Matrix mean_squares(const Matrix& distances, const Labels& labels) {
  const std::vector<std::size_t> sizes = cluster_sizes(labels);
  Matrix means(labels.size(), sizes.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    for (std::size_t j = 0; j < labels.size(); ++j)
      means(i, labels[j]) += distances(i, j) * distances(i, j);
    for (std::size_t cluster = 0; cluster < sizes.size(); ++cluster)
      means(i, cluster) /= static_cast<double>(sizes[cluster]);
  }
  return means;
}

/// The difference of a point's two mean squares is its place on the line through the two centroids.
/// With one peak, no window between the clusters' medians is emptier than both of those at them.
bool has_valley(const Matrix& means, const Labels& labels, std::span<const std::size_t> counts,
                Index a, Index b, double deviations) {
  constexpr double kHalfWindow = 0.2;
  constexpr double kFewestBesideNone = 3;
  std::array<std::vector<double>, 2> places;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] != a && labels[i] != b) continue;
    std::vector<double>& own = places[labels[i] == a ? 0 : 1];
    own.insert(own.end(), counts[i], means(i, a) - means(i, b));
  }
  for (std::vector<double>& own : places) std::ranges::sort(own);
  const double from = quantile(places[0], 0.5);
  const double length = quantile(places[1], 0.5) - from;
  const auto near = [&](double fraction) {
    const auto is_in = [&](double place) {
      return std::abs(place - from - fraction * length) <= kHalfWindow * std::abs(length);
    };
    return static_cast<double>(std::ranges::count_if(places[0], is_in) +
                               std::ranges::count_if(places[1], is_in));
  };
  const double peak = std::min(near(0), near(1));
  const double valley = std::min({near(0.4), near(0.5), near(0.6)});
  return valley == 0 ? peak >= kFewestBesideNone
                     : peak - valley > deviations * std::sqrt(peak + valley);
}

}  // namespace

std::size_t parts_between_gaps(const Matrix& distances, const Labels& labels,
                               std::span<const std::size_t> counts, double deviations) {
  const Matrix means = mean_squares(distances, labels);
  // A sampled point stands for many trees, but is still one observation.
  std::vector<std::size_t> times(counts.begin(), counts.end());
  std::ranges::sort(times);
  const std::size_t usual = std::max<std::size_t>(times[times.size() / 4], 1);
  std::ranges::transform(counts, times.begin(), [&](std::size_t count) {
    return std::max<std::size_t>(count / usual, 1);
  });
  const auto clusters = static_cast<Index>(means.cols());
  boost::disjoint_sets_with_storage<> joined(clusters);
  Index parts = clusters;
  for (Index a = 0; a < clusters; ++a) {
    for (Index b = 0; b < a; ++b) {
      if (joined.find_set(a) == joined.find_set(b) ||
          has_valley(means, labels, times, a, b, deviations))
        continue;
      joined.union_set(a, b);
      --parts;
    }
  }
  return parts;
}

}  // namespace treeatlas
