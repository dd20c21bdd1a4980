#include "tree/from_splits.hpp"

#include <algorithm>
#include <functional>

namespace treeatlas {

Tree tree_from_splits(std::vector<SplitEdge> splits, std::span<const TaxonId> taxa,
                      std::span<const double> pendants, bool rooted) {
  std::ranges::stable_sort(splits, std::greater(),
                           [](const SplitEdge& split) { return split.leaves.size(); });
  const auto root = static_cast<Index>(taxa.size());
  std::vector<Node> nodes;
  for (Index leaf = 0; leaf < root; ++leaf) {
    nodes.push_back({root, taxa[leaf], pendants.empty() ? kNA : pendants[leaf]});
  }
  nodes.emplace_back();
  std::vector<NodeNote> notes(nodes.size() + splits.size());
  // Largest first, each clade slips in between its leaves and their parent so far.
  for (SplitEdge& split : splits) {
    const auto node = static_cast<Index>(nodes.size());
    nodes.push_back({nodes[split.leaves.front()].parent, kNone, split.length});
    notes[node].label = std::move(split.label);
    for (const Index leaf : split.leaves) nodes[leaf].parent = node;
  }
  return tree_from_parents(nodes, rooted, notes);
}

}  // namespace treeatlas
