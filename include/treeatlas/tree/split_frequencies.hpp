#pragma once

#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct SplitFrequencies {
  /// Its clade if the trees are rooted, and otherwise its smaller side; in increasing order.
  std::vector<TaxonId> taxa;
  /// The share of each group's trees that have it.
  std::vector<double> in_group;
};

/// The non-trivial splits whose frequency is `least` or more in some group, in order of first
/// appearance. The trees all have the same taxa, and their weights do not count.
std::vector<SplitFrequencies> common_splits(const TreeSet& trees,
                                            std::span<const std::vector<Index>> groups,
                                            double least, bool rooted, const Context& context = {});

}  // namespace treeatlas
