#pragma once

// Extends what was found in a sample of points to all the others, from their distances to a few
// sampled points, the landmarks. Time is linear in the points.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "treeatlas/space/distances.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {

/// What is known of the sample.
struct KnownSample {
  /// In increasing order. All else is by position in this list.
  std::vector<Index> points;
  /// Those that points are placed by, which may be a guide's. None is NA.
  Matrix distances;
  /// Principal coordinates, an axis in each row.
  Matrix principal;
  /// `kNone` for an outlier.
  Labels labels;
  /// As in `Outliers`, for the numbers of trees `counts`. With no fence, none is looked for.
  double fence = kNA;
  std::vector<double> isolation;
  std::vector<std::size_t> counts;
};

/// The `centres`, then points far from those and each other, then random ones, up to `count` in
/// all. None is an outlier.
std::vector<Index> choose_landmarks(const KnownSample& sample, std::vector<Index> centres,
                                    std::size_t count, std::uint64_t seed);

/// Where a point lies among the sampled ones.
struct Place {
  static constexpr std::size_t kNeighbours = 5;

  /// By regression on its squared distances to the landmarks, which is exact if distances are
  /// Euclidean and the landmarks span them. Empty if it cannot be compared with most of the sample.
  std::vector<double> principal;
  /// The sampled points that are nearest on those axes, with weights that sum to 1.
  std::array<Index, kNeighbours> neighbours{};
  std::array<double, kNeighbours> weights{};
  /// By their vote, or `kNone` for an outlier.
  Index label = kNone;
  /// Among the sample, or an upper bound. NA if it is too near a landmark to be an outlier.
  double isolation = kNA;
};

/// All the points, the sampled ones included.
struct PointSource {
  std::size_t count = 0;
  /// How many to prepare at a time.
  std::size_t batch = 0;
  PrepareDistances distances;
  /// If not empty, cheaper distances to place by. Outliers are still found by the true ones.
  PrepareDistances guide;
};

/// The place of each point. A sampled one keeps its own. Every label has a landmark.
std::vector<Place> place_points(const KnownSample& sample, std::span<const Index> landmarks,
                                const PointSource& source,
                                const Context& context = default_context());

/// The places on any map of the sample: their own if its `axes` are the principal ones, and
/// otherwise the weighted mean of their neighbours'. NA for a point that has none.
Matrix axes_at(std::span<const Place> places, const Matrix& axes, bool are_principal);

/// The label of each place under any `labels` of the sample, by the weights of its neighbours.
Labels labels_at(std::span<const Place> places, const Labels& labels);

PlacingError test_placing(const KnownSample& sample, std::span<const Index> landmarks,
                          const Matrix& axes, bool are_principal,
                          const Context& context = default_context());

}  // namespace treeatlas
