#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "treeatlas/space/centre.hpp"
#include "treeatlas/stats/grouping.hpp"

namespace treeatlas {

struct BootstrapOptions {
  std::size_t replicates = 1000;
  /// If above 0, draw so many units without replacement.
  std::size_t subsample = 0;
  std::uint64_t seed = kDefaultSeed;
};

/// Distances between the centres of resampled groups; a column for each replicate.
struct CentreBootstrap {
  /// A row for each pair of groups: (0,1), (0,2)... (1,2)...
  Matrix between;
  /// A row for each group: between two independent resamples of it, which is what chance alone
  /// does.
  Matrix within;
};

/// `centres` are those of the whole groups.
CentreBootstrap bootstrap_centres(const CentreFinder& find,
                                  std::span<const std::unique_ptr<Centre>> centres,
                                  const Grouping& grouping, const BootstrapOptions& options,
                                  const Context& context = default_context());

/// The same as that gives with `medoid_finder`, several times as fast.
CentreBootstrap bootstrap_medoids(const Matrix& distances, const Grouping& grouping,
                                  const BootstrapOptions& options,
                                  const Context& context = default_context());

}  // namespace treeatlas
