#pragma once

#include <span>
#include <utility>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// It keeps its shape, its lengths and its set of taxa.
inline Tree with_names_shuffled(const Tree& tree, RandomStream& random) {
  std::vector<TaxonId> taxa = tree.taxa();
  random.shuffle(std::span(taxa));
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  auto next = taxa.begin();
  for (Node& node : nodes) {
    if (node.is_leaf()) node.taxon = *next++;
  }
  return {std::move(nodes), tree.is_rooted()};
}

}  // namespace treeatlas
