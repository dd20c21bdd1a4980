#include "genealogy/built_trees.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "tree/rooting.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {

std::vector<Index> order_by_name(std::span<const std::string> names) {
  // A table may spell one name in several ways, and which comes first must not matter.
  std::vector<std::string> keys;
  keys.reserve(names.size());
  for (const std::string& name : names)
    std::ranges::replace(keys.emplace_back(lower_case(name)), '_', ' ');
  std::vector<Index> order = all_indices(names.size());
  std::ranges::sort(order, {}, [&](Index i) { return std::tie(keys[i], names[i]); });
  return order;
}

Tree without_empty_edges(const Tree& tree) {
  // Rounding errors grow with the distances and with the number of leaves, as the total length
  // does. This share of it is some thousands of times the precision of a double.
  constexpr double kRounding = 1e-12;
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  double total = 0;
  for (Index i = 0; i < tree.root(); ++i) total += nodes[i].length;
  std::vector<bool> goes(nodes.size());
  for (Index i = 0; i < tree.root(); ++i) {
    if (nodes[i].length > kRounding * total) continue;
    nodes[i].length = 0;
    goes[i] = !nodes[i].is_leaf();
  }
  return contract_edges(std::move(nodes), goes, tree.is_rooted());
}

Tree root_at_leaf(const Tree& tree, TaxonId taxon) {
  const auto place_in = [&](std::span<const Node> nodes) {
    return static_cast<Index>(std::ranges::find(nodes, taxon, &Node::taxon) - nodes.begin());
  };
  const Tree rooted = root_above(tree, place_in(tree.nodes()));
  std::vector<Node> nodes(rooted.nodes().begin(), rooted.nodes().end());
  const double length = std::exchange(nodes[place_in(nodes)].length, 0);
  for (Node& node : nodes) {
    if (node.parent == rooted.root() && node.taxon != taxon) node.length += length;
  }
  return {std::move(nodes), true, {rooted.notes().begin(), rooted.notes().end()}};
}

}  // namespace treeatlas
