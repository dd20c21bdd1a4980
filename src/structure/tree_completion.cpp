#include "structure/tree_completion.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "tree/clades.hpp"
#include "tree/partial_splits.hpp"

namespace treeatlas {
namespace {

/// Its leaves are the taxa and, if the trees are rooted, one more for the root.
Tree completion_guide(const TreeSet& trees, bool rooted, const Context& context) {
  TaxonRows rows(trees, rooted);
  PathSums paths(rows.size());
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (rows.restrict(trees[i])) paths.add(rows, trees.info(i).weight);
  }
  std::vector<TaxonId> taxa = rows.taxa();
  taxa.push_back(static_cast<TaxonId>(taxa.size()));
  return relabelled(paths.joined(false, context), taxa);
}

/// Completes one tree. The tree and the guide are hung from the same leaf, and the guide's clades
/// are visited from the smallest: a subtree of missing taxa is grafted above the place in the tree
/// that stands for its sister.
class TreeCompleter {
 public:
  TreeCompleter(const Tree& tree, const Tree& guide, bool rooted) : rooted_(rooted) {
    const std::vector<TaxonId> present = tree.taxa();
    const auto all = static_cast<Index>(guide.leaf_count());
    std::vector<Index> leaf_of(all, kNone);
    for (Index leaf = 0; leaf < present.size(); ++leaf) leaf_of[present[leaf]] = leaf;
    Clades own;
    CladeBuilder({.rooted = rooted}).build(tree, leaf_of, static_cast<Index>(present.size()), own);
    copy_nodes(own, present);

    anchor_ = rooted ? all - 1 : present.back();
    std::vector<Index> taxon_of = all_indices(all);
    std::swap(taxon_of[anchor_], taxon_of.back());
    Clades guiding;
    // One exchange is its own inverse, so `taxon_of` also gives each taxon's leaf.
    CladeBuilder({}).build(guide, taxon_of, all, guiding);
    for (const TaxonId taxon : taxon_of) {
      const bool is_missing = leaf_of[taxon] == kNone && taxon != anchor_;
      images_.push_back(is_missing ? Image{add_node(taxon), 0} : Image{leaf_of[taxon], 1});
    }
    for (const Clade& clade : guiding.clades) images_.push_back(graft(guiding.children_of(clade)));
  }

  Tree finish() && {
    // The anchor of a rooted tree is a node with no taxon, which the new tree drops.
    nodes_[own_anchor_].parent = highest_.back();
    return tree_from_parents(nodes_, rooted_);
  }

 private:
  /// The node that stands for a clade of the guide, and how many of the clade's taxa the tree has.
  /// If it has none, the node is the top of a copy of the clade.
  struct Image {
    Index node;
    Index present;
  };

  Index add_node(TaxonId taxon = kNone) {
    nodes_.push_back({.taxon = taxon});
    return static_cast<Index>(nodes_.size() - 1);
  }

  void copy_nodes(const Clades& own, const std::vector<TaxonId>& present) {
    own_anchor_ = own.leaf_count() - 1;
    for (const TaxonId taxon : present) add_node(taxon);
    if (rooted_) add_node();
    sizes_.assign(own.leaf_count(), 1);
    for (const Clade& clade : own.clades) {
      const Index node = add_node();
      sizes_.push_back(clade.size());
      for (const Index child : own.children_of(clade)) nodes_[child].parent = node;
    }
    for (const Node& node : nodes_) own_parent_.push_back(node.parent);
    highest_ = all_indices(nodes_.size());
  }

  /// The common ancestor of the children's images, unless a stray taxon makes that over twice too
  /// large, in which case the largest child's image serves better.
  Image image_of(std::span<const Index> children) const {
    Image joint{kNone, 0};
    Image largest = joint;
    for (const Index child : children) {
      const Image image = images_[child];
      if (image.present == 0) continue;
      if (image.present > largest.present) largest = image;
      if (joint.present == 0) joint.node = image.node;
      for (Index other = image.node; other != joint.node;) {
        Index& lower = other < joint.node ? other : joint.node;
        lower = own_parent_[lower];
      }
      joint.present += image.present;
    }
    if (joint.present > 0 && sizes_[joint.node] > 2 * joint.present) joint.node = largest.node;
    return joint;
  }

  Image graft(std::span<const Index> children) {
    const Image image = image_of(children);
    const auto is_missing = [&](Index child) { return images_[child].present == 0; };
    if (std::ranges::none_of(children, is_missing)) return image;
    const Index fork = add_node();
    for (const Index child : children) {
      if (is_missing(child)) nodes_[images_[child].node].parent = fork;
    }
    if (image.present == 0) return {fork, 0};
    const Index below = std::exchange(highest_[image.node], fork);
    nodes_[fork].parent = std::exchange(nodes_[below].parent, fork);
    return image;
  }

  bool rooted_;
  TaxonId anchor_ = kNone;
  Index own_anchor_ = kNone;
  std::vector<Node> nodes_;
  /// For each of the tree's own nodes: its size, its parent, and the last fork grafted above it.
  std::vector<Index> sizes_;
  std::vector<Index> own_parent_;
  std::vector<Index> highest_;
  std::vector<Image> images_;
};

}  // namespace

TreeSet complete_trees(const TreeSet& trees, bool rooted, const Context& context) {
  constexpr std::size_t kTreesPerTask = 16;
  const Tree guide = completion_guide(trees, rooted, context);
  std::vector<Tree> completed(trees.trees().begin(), trees.trees().end());
  parallel_blocks(context, trees.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (trees[i].leaf_count() >= 3 && trees[i].leaf_count() < trees.taxa().size())
        completed[i] = TreeCompleter(trees[i], guide, rooted).finish();
    }
  });
  TreeSet result = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (trees[i].leaf_count() >= 3)
      result.add(std::move(completed[i]), {.weight = trees.info(i).weight});
  }
  return result;
}

}  // namespace treeatlas
