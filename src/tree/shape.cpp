#include "tree/shape.hpp"

#include <cmath>

namespace treeatlas {

double cophenetic_index(const Tree& tree) {
  const std::vector<Index> sizes = clade_sizes(tree);
  double index = 0;
  for (Index node = 0; node < tree.root(); ++node) index += sizes[node] * (sizes[node] - 1.0) / 2;
  return index;
}

std::size_t cherries(const Tree& tree) {
  const std::span<const Node> nodes = tree.nodes();
  // A root with two children is no node of the unrooted tree; the last but one node is a child.
  const Index top = tree.root_degree() == 2 && nodes.size() > 3
                        ? (nodes[0].parent == tree.root() ? tree.root() - 1 : tree.root() - 2)
                        : tree.root();
  std::vector<std::size_t> leaves(nodes.size());
  std::size_t pairs = 0;
  for (const Node& node : nodes.first(tree.root())) {
    if (node.is_leaf()) pairs += leaves[node.parent == tree.root() ? top : node.parent]++;
  }
  return pairs;
}

double minimum_implied_gap(const Tree& tree, std::span<const double> ages) {
  const std::span<const Node> nodes = tree.nodes();
  std::vector<double> oldest(nodes.size(), kNA);
  for (Index i = 0; i < tree.root(); ++i) {
    if (nodes[i].is_leaf()) oldest[i] = ages[nodes[i].taxon];
    oldest[nodes[i].parent] = std::fmax(oldest[nodes[i].parent], oldest[i]);
  }
  double gap = 0;
  for (Index i = 0; i < tree.root(); ++i) gap += oldest[nodes[i].parent] - oldest[i];
  return gap;
}

}  // namespace treeatlas
