#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "stats/placing.hpp"

namespace treeatlas {

/// Learns from some of a sample how principal coordinates follow from distances to the landmarks.
class Placer {
 public:
  /// The `known` points include the landmarks. The sample must outlive it.
  Placer(const KnownSample& sample, std::span<const Index> landmarks, std::vector<Index> known);

  /// An NA among the distances is estimated as `estimate_undefined` does.
  Place place(std::span<const double> to_landmarks) const;
  /// Up to `count` known points, nearest first, each after its distance on the principal axes.
  std::vector<std::pair<double, Index>> nearest(std::span<const double> principal,
                                                std::size_t count) const;

 private:
  void fit(std::span<const Index> teachers);

  const KnownSample* sample_;
  std::vector<Index> landmarks_;
  std::vector<Index> known_;
  Matrix known_axes_;
  /// For each landmark, its mean distance to the sample.
  std::vector<double> mean_distances_;
  /// Of the teachers' squared distances to each landmark, and of their coordinates.
  std::vector<double> mean_squares_;
  std::vector<double> centre_;
  /// A row for each axis, and a column for each landmark.
  Matrix slopes_;
};

}  // namespace treeatlas
