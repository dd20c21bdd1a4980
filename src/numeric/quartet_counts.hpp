#pragma once

// Counts, in many gene trees at once, the quartets that have one taxon in each of four groups. The
// edges at a gene's inner node lead in several directions. With a_j the tips of group A in
// direction j and a their total, the quartets ad|bc number the sum over nodes and directions of
//
//   a_j d_j [(b - b_j)(c - c_j) - the sum over k != j of b_k c_k],
//
// which holds at polytomies too. A direction with one tip adds nothing, and can be left out. Whole
// counts are exact below 2^53.

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// A leaf of a gene tree. Several tips of one taxon each count for a `share` of it.
struct GeneTip {
  Index taxon = 0;
  double share = 1;
};

/// A stretch of the tips of all the genes, which lie one gene after another, from left to right.
struct TipRange {
  Index begin = 0;
  Index end = 0;

  bool operator==(const TipRange&) const = default;
};

/// Inner nodes of gene trees, one to a lane of the processor's vectors. A spare lane is all zeros.
struct NodeBlock {
  static constexpr std::size_t kNodes = 16;
  using Ranges = std::array<TipRange, kNodes>;

  std::array<double, kNodes> weights{};
  Ranges genes{};
  /// The tips below each node, and then those below each of its children that is not a leaf.
  std::vector<Ranges> below;
};

/// Nested sets of taxa, each before its parent. Set 0 is empty, and the last holds every taxon.
struct NestedSets {
  /// The smallest set that has each taxon.
  std::vector<Index> of_taxon;
  std::vector<Index> parents;
};

/// Disjoint groups: the sets A and B, C which is the set `outer` less `inner`, and the rest, D. It
/// is fastest if A, B and `outer` are small.
struct QuartetGroups {
  Index a = 0;
  Index b = 0;
  Index outer = 0;
  Index inner = 0;
};

/// The weights of the quartets ad|bc, bd|ac and cd|ab.
using QuartetCounts = std::array<double, 3>;

/// What takes the place of d.
enum class FourthTaxon : bool {
  kFromTheRest,
  /// Another taxon of its partner's group, which gives aa'|bc, bb'|ac and cc'|ab. Every taxon must
  /// then have a set to itself.
  kFromSameGroup,
};

/// Adds the quartets at the nodes of the `blocks` to the `counts` of each of the `groups`.
void add_quartet_counts(std::span<const GeneTip> tips, std::span<const NodeBlock> blocks,
                        const NestedSets& sets, std::span<const QuartetGroups> groups,
                        FourthTaxon fourth, std::span<QuartetCounts> counts);

}  // namespace treeatlas
