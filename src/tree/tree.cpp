#include "treeatlas/tree/tree.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

namespace treeatlas {
namespace {

/// For each node, the number of children that lead to a leaf.
std::vector<Index> live_children(std::span<const Node> nodes) {
  std::vector<Index> children(nodes.size());
  for (std::size_t i = 0; i + 1 < nodes.size(); ++i) {
    assert(nodes[i].parent > i && nodes[i].parent < nodes.size());
    // Leaves and inner nodes alternate at random, so a branch here would often be mispredicted.
    children[nodes[i].parent] += std::min<Index>(children[i] + (nodes[i].is_leaf() ? 1 : 0), 1);
  }
  return children;
}

void remove_non_branching(std::vector<Node>& nodes, std::vector<NodeNote>& notes,
                          std::span<const Index> children) {
  const auto stays = [&](std::size_t i) { return nodes[i].is_leaf() || children[i] > 1; };
  for (std::size_t i = nodes.size() - 1; i-- > 0;) {
    const Index parent = nodes[i].parent;
    if (stays(parent)) continue;
    nodes[i].parent = nodes[parent].parent;
    // A one-child node written without a length is a redundant pair of brackets.
    if (!std::isnan(nodes[parent].length)) nodes[i].length += nodes[parent].length;
    if (!notes.empty() && children[i] > 0 && notes[i].label.empty()) {
      notes[i].label = std::move(notes[parent].label);
    }
  }
  std::vector<Index> moved_to(nodes.size());
  Index kept = 0;
  for (Index i = 0; i < nodes.size(); ++i) {
    if (!stays(i)) continue;
    nodes[kept] = nodes[i];
    if (!notes.empty()) std::swap(notes[kept], notes[i]);
    moved_to[i] = kept++;
  }
  nodes.resize(kept);
  if (!notes.empty()) notes.resize(kept);
  for (Node& node : nodes) {
    if (node.parent != kNone) node.parent = moved_to[node.parent];
  }
}

}  // namespace

Tree::Tree(std::vector<Node> nodes, bool rooted, std::vector<NodeNote> notes) : rooted_(rooted) {
  assert(notes.empty() || notes.size() == nodes.size());
  const std::vector<Index> children = live_children(nodes);
  std::size_t leaves = 0;
  std::size_t branching = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    leaves += nodes[i].is_leaf() ? 1 : 0;
    branching += children[i] > 1 ? 1 : 0;
  }
  assert(leaves > 0);
  // The root is the last node that branches.
  const auto root = std::find_if(children.rbegin(), children.rend(), [](Index n) { return n > 1; });
  if (leaves + branching < nodes.size()) remove_non_branching(nodes, notes, children);
  // Moving a vector leaves its elements where they are.
  const std::span<const Node> view = nodes;
  data_ =
      std::make_shared<const Data>(Data{view, nullptr, leaves, root == children.rend() ? 0 : *root,
                                        std::move(nodes), std::move(notes)});
}

Tree Tree::kept_in(std::shared_ptr<const NodeStorage> block, std::span<const Node> copy) const {
  assert(copy.size() == data_->nodes.size());
  Tree moved = *this;
  moved.data_ = std::make_shared<const Data>(
      Data{copy, std::move(block), leaf_count(), root_degree(), {}, data_->notes});
  return moved;
}

Tree Tree::with_rooting(bool rooted) const {
  Tree copy = *this;
  copy.rooted_ = rooted;
  return copy;
}

bool Tree::has_branch_lengths() const {
  return std::ranges::none_of(nodes().first(root()),
                              [](const Node& node) { return std::isnan(node.length); });
}

bool Tree::has_polytomy(bool as_rooted) const {
  const std::size_t missing_nodes = 2 * leaf_count() - 1 - nodes().size();
  return missing_nodes > (!as_rooted && root_degree() > 2 ? 1 : 0);
}

std::vector<TaxonId> Tree::taxa() const {
  std::vector<TaxonId> taxa;
  taxa.reserve(leaf_count());
  for (const Node& node : nodes()) {
    if (node.is_leaf()) taxa.push_back(node.taxon);
  }
  std::ranges::sort(taxa);
  return taxa;
}

Tree tree_from_parents(std::span<const Node> nodes, bool rooted, std::span<const NodeNote> notes) {
  std::vector<Index> first_child(nodes.size(), kNone);
  std::vector<Index> next_sibling(nodes.size(), kNone);
  Index at = kNone;
  for (auto i = static_cast<Index>(nodes.size()); i-- > 0;) {
    if (nodes[i].parent == kNone) {
      at = i;
    } else {
      next_sibling[i] = std::exchange(first_child[nodes[i].parent], i);
    }
  }
  std::vector<Node> ordered;
  std::vector<NodeNote> ordered_notes;
  std::vector<Index> moved_to(nodes.size());
  while (at != kNone) {
    while (first_child[at] != kNone) at = std::exchange(first_child[at], kNone);
    moved_to[at] = static_cast<Index>(ordered.size());
    ordered.push_back(nodes[at]);
    if (!notes.empty()) ordered_notes.push_back(notes[at]);
    at = next_sibling[at] != kNone ? next_sibling[at] : nodes[at].parent;
  }
  for (Node& node : ordered) {
    if (node.parent != kNone) node.parent = moved_to[node.parent];
  }
  return {std::move(ordered), rooted, std::move(ordered_notes)};
}

Tree contract_edges(std::vector<Node> nodes, const std::vector<bool>& goes, bool rooted,
                    std::vector<NodeNote> notes) {
  // A node that is left without children is removed by the constructor.
  for (std::size_t i = nodes.size() - 1; i-- > 0;) {
    const Index grandparent = nodes[nodes[i].parent].parent;
    if (goes[nodes[i].parent] && grandparent != kNone) nodes[i].parent = grandparent;
  }
  return {std::move(nodes), rooted, std::move(notes)};
}

Tree relabelled(const Tree& tree, std::span<const TaxonId> renamed) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Node& node : nodes) {
    if (node.is_leaf()) node.taxon = renamed[node.taxon];
  }
  return {std::move(nodes), tree.is_rooted(), {tree.notes().begin(), tree.notes().end()}};
}

std::vector<Index> clade_sizes(const Tree& tree) {
  const std::span<const Node> nodes = tree.nodes();
  std::vector<Index> sizes(nodes.size());
  for (Index i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_leaf()) sizes[i] = 1;
    if (i != tree.root()) sizes[nodes[i].parent] += sizes[i];
  }
  return sizes;
}

}  // namespace treeatlas
