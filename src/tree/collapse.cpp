#include "tree/collapse.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The first of the root's children. The last is the node just before the root.
Index first_child_of_root(const Tree& tree) {
  const std::span<const Node> nodes = tree.nodes();
  return static_cast<Index>(std::ranges::find(nodes, tree.root(), &Node::parent) - nodes.begin());
}

struct ShortEdges {
  std::vector<bool> goes;
  /// The numbers of inner edges that go, and of those that have a length.
  std::size_t count = 0;
  std::size_t measured = 0;

  ShortEdges(const Tree& tree, double most, bool dated) : goes(tree.nodes().size()) {
    const std::span<const Node> nodes = tree.nodes();
    const bool joins_root_edges = !dated && tree.root_degree() == 2;
    for (Index i = 0; i < tree.root(); ++i) {
      if (nodes[i].is_leaf() || (joins_root_edges && nodes[i].parent == tree.root())) continue;
      goes[i] = add(nodes[i].length, most);
    }
    if (!joins_root_edges) return;
    const Index first = first_child_of_root(tree);
    const Index last = tree.root() - 1;
    if (nodes[first].is_leaf() || nodes[last].is_leaf()) return;
    goes[first] = goes[last] = add(nodes[first].length + nodes[last].length, most);
  }

  bool add(double length, double most) {
    measured += std::isnan(length) ? 0 : 1;
    count += length <= most ? 1 : 0;
    return length <= most;
  }
};

}  // namespace

Tree without_edges(const Tree& tree, const std::vector<bool>& goes, bool dated) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Index i = tree.root(); dated && i-- > 0;) {
    if (goes[nodes[i].parent]) nodes[i].length += nodes[nodes[i].parent].length;
  }
  // If one of two root edges stays, it is all of their split, and takes the other's length too.
  if (!dated && tree.root_degree() == 2) {
    const Index first = first_child_of_root(tree);
    const Index last = tree.root() - 1;
    if (goes[first] != goes[last])
      nodes[first].length = nodes[last].length = nodes[first].length + nodes[last].length;
  }
  return contract_edges(std::move(nodes), goes, tree.is_rooted(),
                        {tree.notes().begin(), tree.notes().end()});
}

TreeStream collapse_short_edges(const TreeStream& trees, double most, bool dated,
                                const Context& context) {
  std::size_t count = 0;
  std::size_t measured = 0;
  bool has_lengths = false;
  std::string file;
  trees.for_each([&](const TreeSet& batch) {
    if (file.empty()) file = batch.origin(0).file;
    for (const Tree& tree : batch.trees()) {
      const ShortEdges edges(tree, most, dated);
      count += edges.count;
      measured += edges.measured;
      has_lengths = has_lengths || edges.measured > 0 || tree.has_branch_lengths();
    }
  });
  if (!has_lengths)
    throw InputError({file}, "the trees have no branch lengths; leave out --collapse-length");
  context.notice(fmt::format("collapsed {} of the {}, for being no longer than {:g}", count,
                             counted(measured, "inner edge"), most));
  return trees.changed([most, dated](const TreeSet& batch) {
    TreeSet collapsed = batch.empty_copy();
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const ShortEdges edges(batch[i], most, dated);
      collapsed.add(edges.count > 0 ? without_edges(batch[i], edges.goes, dated) : batch[i],
                    batch.info(i));
    }
    return collapsed;
  });
}

}  // namespace treeatlas
