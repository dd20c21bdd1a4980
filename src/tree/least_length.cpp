#include "tree/least_length.hpp"

#include <algorithm>
#include <array>

#include "tree/sample.hpp"

namespace treeatlas {

std::optional<LeastLength> find_least_length(const TreeSet& trees) {
  constexpr std::array kLimits{1e-9, 2e-9, 5e-9, 1e-8, 2e-8, 5e-8, 1e-7, 2e-7, 5e-7, 1e-6,
                               2e-6, 5e-6, 1e-5, 2e-5, 5e-5, 1e-4, 2e-4, 5e-4, 1e-3};
  // Real lengths grow commoner from the shortest up. Above a pile, the next fivefold range of
  // lengths has under a tenth as many edges.
  constexpr double kMostInGap = 0.1;
  // One short edge in a small set is no pile.
  constexpr double kFewestInPile = 2;
  std::array<double, kLimits.size()> counts{};
  double all = 0;
  for (const Tree& tree : trees.trees()) {
    const Index joined = tree.root_degree() == 2 ? tree.root() : kNone;
    for (const Node& node : tree.nodes().first(tree.root())) {
      if (!(node.length > 0) || node.is_leaf() || node.parent == joined) continue;
      ++all;
      if (node.length > kLimits.back()) continue;
      ++counts[static_cast<std::size_t>(std::ranges::lower_bound(kLimits, node.length) -
                                        kLimits.begin())];
    }
  }
  double pile = 0;
  for (std::size_t i = 0; i + 2 < kLimits.size(); ++i) {
    pile += counts[i];
    const double gap = counts[i + 1] + counts[i + 2];
    if (pile < std::max(kFewestInPile, kManyAtLeastLength * all) || gap >= kMostInGap * pile)
      continue;
    // Nothing is left above if every length is that short, as when the unit is large.
    if (all - pile - gap < kManyAtLeastLength * all || sample_of(trees).dated) return std::nullopt;
    return LeastLength{kLimits[i], pile / all};
  }
  return std::nullopt;
}

}  // namespace treeatlas
