#pragma once

// The one engine behind the metrics that give each split a value, which is 0 in a tree that lacks
// it, and take the L1 or L2 distance between those vectors.

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "metrics/shared_taxa.hpp"

namespace treeatlas {

struct SplitVector {
  enum class Norm : std::uint8_t { kL1, kL2 };

  Norm norm = Norm::kL1;
  bool with_lengths = false;
  /// Writes a value for each leaf's edge and then for each split, as in `Clades::lengths`.
  std::function<void(const Clades&, std::vector<double>&)> values;
};

/// Normalising divides by the sum of the two vectors' norms.
std::unique_ptr<Distances> prepare_split_vectors(const TreeSet& trees, const MetricOptions& options,
                                                 const SplitVector& vector, const Context& context);

}  // namespace treeatlas
