#pragma once

// Splits and taxa by group of trees. `groups` lists the trees of each.

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct SplitTally {
  /// The clade, or the smaller side of the split, in increasing order.
  std::vector<TaxonId> side;
  /// For each group: the share of the weight of its informative trees, or NA if it has none.
  std::vector<double> frequencies;
  /// The trees that keep two taxa on each side.
  std::vector<std::size_t> informative;
};

/// The splits whose frequency reaches `least` in some group. If the trees' taxa differ, only
/// candidates are tried: those of a summary of each group, and of its most complete trees.
std::vector<SplitTally> tally_splits(const TreeSet& trees,
                                     std::span<const std::vector<Index>> groups, bool rooted,
                                     double least, const Context& context = default_context());

/// How a taxon's numbers of edges to the others vary: standard deviations over means, averaged.
struct TaxonMovement {
  TaxonId taxon = 0;
  /// Between the groups' means.
  double shift = kNA;
  /// Among all the trees.
  double instability = kNA;
};

/// For the `kMostTaxaInPartialConsensus` commonest taxa. Each group is represented by every
/// `step`th tree. O(trees * taxa^2).
std::vector<TaxonMovement> taxon_movements(const TreeSet& trees,
                                           std::span<const std::vector<Index>> groups, bool rooted,
                                           std::size_t step,
                                           const Context& context = default_context());

}  // namespace treeatlas
