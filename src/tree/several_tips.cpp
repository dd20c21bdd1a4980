#include "tree/several_tips.hpp"

#include <algorithm>
#include <utility>

namespace treeatlas {
namespace {

/// Up to the tree's last taxon.
std::vector<Index> tips_of_each_taxon(const Tree& tree) {
  std::vector<Index> counts;
  for (const Node& node : tree.nodes()) {
    if (!node.is_leaf()) continue;
    if (node.taxon >= counts.size()) counts.resize(node.taxon + 1);
    ++counts[node.taxon];
  }
  return counts;
}

}  // namespace

bool has_several_tips(const Tree& tree) { return std::ranges::max(tips_of_each_taxon(tree)) > 1; }

bool has_several_tips(const TreeSet& trees) {
  std::vector<Index> last_tree(trees.taxa().size(), kNone);
  for (Index tree = 0; tree < trees.size(); ++tree) {
    for (const Node& node : trees[tree].nodes()) {
      if (node.is_leaf() && std::exchange(last_tree[node.taxon], tree) == tree) return true;
    }
  }
  return false;
}

std::vector<double> tip_shares(const Tree& tree) {
  const std::vector<Index> counts = tips_of_each_taxon(tree);
  std::vector<double> shares;
  shares.reserve(tree.nodes().size());
  for (const Node& node : tree.nodes())
    shares.push_back(node.is_leaf() ? 1.0 / counts[node.taxon] : 0);
  return shares;
}

Tree with_one_tip_each(const Tree& tree, RandomStream& random) {
  // For each taxon, how many of its tips are still to come before the one that stays.
  std::vector<Index> before = tips_of_each_taxon(tree);
  if (std::ranges::max(before) == 1) return tree;
  for (Index& count : before) count = count > 1 ? static_cast<Index>(random.below(count)) : 0;
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Node& node : nodes) {
    if (node.is_leaf() && before[node.taxon]-- != 0) node.taxon = kNone;
  }
  return {std::move(nodes), tree.is_rooted(), {tree.notes().begin(), tree.notes().end()}};
}

TreeSet with_one_tip_each(const TreeSet& trees, std::uint64_t seed, std::uint64_t draw) {
  TreeSet drawn = trees.empty_copy();
  RandomStream random(seed, draw);
  for (std::size_t i = 0; i < trees.size(); ++i)
    drawn.add(with_one_tip_each(trees[i], random), trees.info(i));
  return drawn;
}

}  // namespace treeatlas
