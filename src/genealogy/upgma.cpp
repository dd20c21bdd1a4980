#include "genealogy/upgma.hpp"

#include <algorithm>

#include "stats/hierarchical.hpp"

namespace treeatlas {

Tree upgma(Matrix distances, RandomStream& random, const Context& context) {
  std::vector<Index> node_of = all_indices(distances.rows());
  std::vector<Node> nodes;
  for (const Index leaf : node_of) nodes.push_back({.taxon = leaf});
  std::vector<double> heights(nodes.size());
  for (const Merge& merge :
       agglomerate(std::move(distances), Linkage::kAverage, &random, context)) {
    const auto parent = static_cast<Index>(nodes.size());
    // A tie may put a merge below the last by rounding.
    heights.push_back(std::max(merge.height / 2, heights.back()));
    for (const Index child : {node_of[merge.first], node_of[merge.second]}) {
      nodes[child].parent = parent;
      nodes[child].length = heights[parent] - heights[child];
    }
    nodes.emplace_back();
    node_of[merge.second] = parent;
  }
  return tree_from_parents(nodes, true);
}

}  // namespace treeatlas
