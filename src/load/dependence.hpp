#pragma once

// The one place that decides how alike neighbouring trees are, and which gaps groups are compared
// with. See docs/methods.md for the rules.

#include <span>
#include <vector>

#include "treeatlas/load/cohort.hpp"

namespace treeatlas {

/// What an analysis reads of the trees.
struct TreeFeatures {
  bool rooted = false;
  bool lengths = false;
  /// If not, the trees need share no taxa.
  bool taxa = true;
};

/// Measures each run's trees of each group, in their order, whatever their format. Files of one
/// tree count as one run. A tree whose group is `kNone` is in no chain.
std::vector<TreeChain> find_chains(const TreeSet& trees, const Labels& groups,
                                   const TreeFeatures& features, const Context& context);

/// Makes the cohort fit to be compared. If its groups have different gaps, its trees are pruned to
/// the same ones, and any with too few taxa left are left out. Throws `InputError` if a group then
/// has none.
Dependence make_comparable(Cohort& cohort, const TreeFeatures& features, const Context& context);

/// The positions of those `trees`, which are in increasing order, that are as good as independent.
std::vector<Index> independent_among(std::span<const Index> trees, const Dependence& dependence);

/// What the drift of the chains makes of `Grouping::inflation`, for such `trees`. `groups` has an
/// entry for each tree of the cohort.
double inflation_among(std::span<const Index> trees, const Labels& groups,
                       const Dependence& dependence);

/// Whether each tree is at least a lag away from every other block of its chain.
std::vector<bool> far_from_other_blocks(const Dependence& dependence);

}  // namespace treeatlas
