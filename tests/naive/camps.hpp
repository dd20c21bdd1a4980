#pragma once

#include <map>
#include <vector>

#include "naive/splits.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::naive {

struct MarkerScores {
  /// Each marker's frequency among the upper trees less that among the lower.
  std::map<Side, double> markers;
  /// For each tree, the upper side's markers that it has, less the lower side's.
  std::vector<int> scores;
};

/// From the definitions, for 20 or more unweighted trees that have all the `taxa`. Splits that
/// under three trees have, or lack, are ignored.
MarkerScores marker_scores(const TreeSet& trees, const std::vector<TaxonId>& taxa, bool rooted,
                           const std::vector<bool>& is_upper);

}  // namespace treeatlas::naive
