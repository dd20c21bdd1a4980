#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "numeric/quartet_counts.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// A gene tree, which may lack taxa or have several tips of one.
struct WeightedGene {
  Tree tree;
  double weight = 1;
};

/// The quartets of many gene trees, ready to be counted in any groups of taxa. A count takes time
/// in proportion to the genes' distinct inner nodes, and many counts at once take much less each.
class GeneQuartets {
 public:
  /// Throws `InputError` if there is no room for them.
  explicit GeneQuartets(std::span<const WeightedGene> genes);

  /// The counts for each of the `groups`, whose sets are here the nodes of a `tree` that has all
  /// the genes' taxa, and `inner` may be `kNone`. For `kFromSameGroup`, its taxa are 0, 1... with
  /// no gap.
  std::vector<QuartetCounts> count(const Tree& tree, std::vector<QuartetGroups> groups,
                                   FourthTaxon fourth, const Context& context) const;

  /// The distinct nodes, in blocks of `NodeBlock::kNodes`.
  std::size_t block_count() const { return blocks_.size(); }

 private:
  std::vector<GeneTip> tips_;
  std::vector<NodeBlock> blocks_;
};

/// The number of sets of four taxa that the tree resolves. NA if it has both a polytomy and several
/// tips of a taxon.
double resolved_quartets(const Tree& tree);

}  // namespace treeatlas
