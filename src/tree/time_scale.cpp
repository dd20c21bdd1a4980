#include "tree/time_scale.hpp"

#include <algorithm>

#include "tree/survey.hpp"

namespace treeatlas {

Spread TimeScale::dates_of(const Spread& heights) const {
  return {date_of(heights.mean),
          date_of(heights.median),
          {date_of(heights.hpd[1]), date_of(heights.hpd[0])},
          {date_of(heights.range[1]), date_of(heights.range[0])}};
}

void TimeScale::find_heights(const Tree& tree, std::vector<double>& heights) const {
  treeatlas::find_heights(tree, heights);
  if (anchor == kNone) return;
  const std::span<const Node> nodes = tree.nodes();
  const auto leaf =
      static_cast<std::size_t>(std::ranges::find(nodes, anchor, &Node::taxon) - nodes.begin());
  const double above_youngest = leaf < nodes.size() ? heights[leaf] : kNA;
  for (double& height : heights) height = (height - above_youngest) + anchor_height;
}

}  // namespace treeatlas
