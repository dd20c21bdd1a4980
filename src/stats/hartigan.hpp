#pragma once

#include <cstddef>
#include <cstdint>

#include "treeatlas/base/random.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

struct Partition {
  Labels labels;
  double cost = 0;
};

/// k-means on coordinates, an axis in each row, from a k-means++ start: points move until no one
/// move lowers the summed squares about the means (Hartigan & Wong 1979). There are `k` points or
/// more.
Partition hartigan(const Matrix& axes, std::size_t k, RandomStream random);

}  // namespace treeatlas
