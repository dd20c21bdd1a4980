#pragma once

#include <cstddef>
#include <span>

#include "treeatlas/base/context.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

/// For each of a batch of labellings and each point, its distances summed within its group.
struct WithinSums {
  /// Each point has its own row. No labelling's result depends on the others.
  WithinSums(const Matrix& distances, std::span<const Labels> labellings, std::size_t groups);
  /// For one labelling of points that share `rows`. It takes time in the rows, and not the points.
  WithinSums(const Matrix& distances, const Labels& rows, const Labels& labels, std::size_t groups);

  /// How many of so many `labellings` to take at a time.
  static std::size_t best_batch(std::size_t labellings, std::size_t groups, const Context& context);

  /// Only each group's total counts: a pair's distance may be counted twice for one of its points.
  Matrix sums;
  Matrix squares;
};

}  // namespace treeatlas
