#include "metrics/hierarchies.hpp"

namespace treeatlas {
namespace {

/// `place(i)` gives the tree's clade i a number in the hierarchy; the next free one adds it.
template <typename Place>
void add_tree(const Clades& tree, const Place& place, Hierarchy& out) {
  const Index leaves = out.leaf_count = tree.leaf_count();
  const std::size_t first_member = out.members.size();
  for (Index i = 0; i < tree.clades.size(); ++i) {
    out.members.push_back(place(i));
    if (out.members.back() < out.clade_count()) continue;
    out.leaves.push_back(tree.leaves_of(tree.clades[i]));
    for (const Index child : tree.children_of(tree.clades[i])) {
      out.children.push_back(child < leaves ? child
                                            : leaves + out.members[first_member + child - leaves]);
    }
    out.child_starts.push_back(static_cast<Index>(out.children.size()));
  }
  out.member_starts.push_back(static_cast<Index>(out.members.size()));
  out.clades_so_far.push_back(static_cast<Index>(out.clade_count()));
}

}  // namespace

std::vector<TreeBlock> merge_trees(std::span<const Clades> trees, const SplitTable& ids,
                                   std::span<const Index> list, std::size_t enough_clades) {
  std::vector<TreeBlock> blocks;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (blocks.empty() || blocks.back().hierarchy.clade_count() >= enough_clades) {
      blocks.emplace_back().first = i;
    }
    TreeBlock& block = blocks.back();
    const std::span<const SplitId> tree_ids = ids.clades_of(list[i]);
    const auto place = [&](Index clade) {
      const auto next = static_cast<Index>(block.hierarchy.clade_count());
      return block.clade_of_id.try_emplace(tree_ids[clade], next).first->second;
    };
    add_tree(trees[list[i]], place, block.hierarchy);
  }
  return blocks;
}

void make_hierarchy(const Clades& tree, Hierarchy& out) {
  out.leaves.clear();
  out.children.clear();
  out.child_starts.resize(1);
  out.members.clear();
  out.member_starts.resize(1);
  out.clades_so_far.clear();
  add_tree(tree, [](Index clade) { return clade; }, out);
}

}  // namespace treeatlas
