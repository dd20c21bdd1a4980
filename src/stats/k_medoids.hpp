#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

struct Medoids {
  /// The point at the centre of each cluster.
  std::vector<Index> medoids;
  Labels labels;
  /// The summed distance of the points to their medoids.
  double cost = 0;
};

/// For each of `ks`, medoids that no single swap improves: the best of three starts of FasterPAM
/// (Schubert & Rousseeuw 2021). Each k is at least 1 and at most the number of points.
std::vector<Medoids> k_medoids(const Matrix& distances, std::span<const std::size_t> ks,
                               std::uint64_t seed = kDefaultSeed,
                               const Context& context = default_context());

}  // namespace treeatlas
