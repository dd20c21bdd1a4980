#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/analysis/tree_distances.hpp"

namespace treeatlas {

enum class SummaryMethod : std::uint8_t {
  /// By majority rule.
  kConsensus,
  /// The tree of the set with the least summed squared distance to the others.
  kMedoid,
  /// The Frechet mean; under `bhv` unless another metric is chosen.
  kMean,
};

struct Summary {
  SummaryMethod method;
  /// The one tree.
  TreeSet tree;
  std::size_t trees = 0;
  /// These are for a medoid or a mean.
  std::optional<MetricChoice> metric;
  double variance = kNA;
  std::vector<std::string> caveats;
};

/// Honours the trees' weights.
Summary summarize(const TreeSet& trees, SummaryMethod method, const MetricChoice& choice = {},
                  const Context& context = {});

}  // namespace treeatlas
