#include "tree/hanging.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "tree/fingerprint.hpp"

namespace treeatlas {
namespace {

std::vector<Node> nodes_without_lengths(const Tree& tree) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Node& node : nodes) node.length = kNA;
  return nodes;
}

/// Reverses the path from `top` to the root.
Tree hung_from_node(std::vector<Node> nodes, Index top, bool rooted) {
  for (Index node = top, from = kNone; node != kNone;)
    from = std::exchange(node, std::exchange(nodes[node].parent, from));
  return tree_from_parents(nodes, rooted);
}

}  // namespace

Tree with_root_as_taxon(const Tree& tree, TaxonId taxon) {
  std::vector<Node> nodes = nodes_without_lengths(tree);
  if (tree.root() == 0) return {{{2, nodes[0].taxon}, {2, taxon}, {}}, false};
  const Index root = tree.root() + 1;
  for (Node& node : nodes) node.parent += node.parent == tree.root() ? 1 : 0;
  nodes.back() = {root, taxon};
  nodes.emplace_back();
  return {std::move(nodes), false};
}

Tree rooted_at_taxon(const Tree& tree, TaxonId taxon) {
  std::vector<Node> nodes = nodes_without_lengths(tree);
  Node& leaf = *std::ranges::find(nodes, taxon, &Node::taxon);
  leaf.taxon = kNone;
  const Index top = leaf.parent;
  return hung_from_node(std::move(nodes), top, true);
}

Tree hung_from_centre(const Tree& tree) {
  const std::vector<Index> sizes = clade_sizes(tree);
  const auto centre =
      std::ranges::find_if(sizes, [&](Index size) { return size > tree.leaf_count() / 2; });
  return hung_from_node(nodes_without_lengths(tree), static_cast<Index>(centre - sizes.begin()),
                        false);
}

Tree with_children_sorted(const Tree& tree) {
  const std::vector<Node> nodes = nodes_without_lengths(tree);
  std::vector<Fingerprint> prints(nodes.size());
  for (Index i = 0; i < tree.root(); ++i) {
    prints[i] = nodes[i].is_leaf() ? Fingerprint::of_leaf(nodes[i].taxon) : prints[i].as_member();
    prints[nodes[i].parent] += prints[i];
  }
  std::vector<Index> order = all_indices(nodes.size());
  std::ranges::sort(order, {}, [&](Index node) { return prints[node].low; });
  std::vector<Index> moved_to(order.size());
  for (Index i = 0; i < order.size(); ++i) moved_to[order[i]] = i;
  std::vector<Node> sorted = pick(nodes, order);
  for (Node& node : sorted) node.parent = node.parent == kNone ? kNone : moved_to[node.parent];
  return tree_from_parents(sorted, tree.is_rooted());
}

}  // namespace treeatlas
