#include "naive/splits.hpp"

#include <algorithm>

namespace treeatlas::naive {

std::size_t count(const Side& side) {
  return static_cast<std::size_t>(std::ranges::count(side, true));
}

std::vector<Side> Edges::splits() const {
  std::vector<Side> found;
  for (const auto& [side, length] : lengths) {
    if (count(side) >= 2 && count(side) + 2 <= leaves) found.push_back(side);
  }
  return found;
}

Edges edges_of(const Tree& tree, const std::vector<TaxonId>& taxa, bool rooted) {
  Edges edges{.leaves = taxa.size() + (rooted ? 1 : 0)};
  const std::span<const Node> nodes = tree.nodes();
  std::vector<Side> below(nodes.size(), Side(edges.leaves));
  for (Index leaf = 0; leaf < nodes.size(); ++leaf) {
    const auto place =
        static_cast<std::size_t>(std::ranges::find(taxa, nodes[leaf].taxon) - taxa.begin());
    if (place == taxa.size()) continue;
    for (Index node = leaf; node != kNone; node = nodes[node].parent) below[node][place] = true;
  }
  for (Index node = 0; node < nodes.size(); ++node) {
    Side side = below[node];
    const bool is_stem = count(side) == taxa.size();
    if (side.back()) side.flip();
    if (count(side) > 0) edges.lengths[side] += is_stem ? 0 : nodes[node].length;
  }
  return edges;
}

}  // namespace treeatlas::naive
