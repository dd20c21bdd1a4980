#pragma once

#include <array>
#include <vector>

#include "treeatlas/tree/tree.hpp"

namespace treeatlas::naive {

/// What one tree says of the branch between two sets of taxa. The tree is cut down to them.
struct OnSplit {
  /// The tree has two taxa on each side. If not, the rest mean nothing.
  bool is_informative = false;
  bool has = false;
  bool contradicts = false;
  /// 1 less the transfer index over the smaller side's size less 1.
  double transfer = 0;
};

OnSplit on_split(const Tree& tree, const std::vector<TaxonId>& one,
                 const std::vector<TaxonId>& other);

/// Of the quartets with one of the tree's taxa from each group, the shares that it resolves as
/// AB|CD, AC|BD and BC|AD, by looking at each. NA if it lacks a group.
std::array<double, 3> quartet_shares(const Tree& tree,
                                     const std::array<std::vector<TaxonId>, 4>& groups);

}  // namespace treeatlas::naive
