#include "tree/tree_completion.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "tree/hanging.hpp"

namespace treeatlas {
namespace {

/// Completes one rooted tree. The guide's clades are visited from the smallest, and a subtree of
/// missing taxa is grafted above the place in the tree that stands for its sister.
class TreeCompleter {
 public:
  explicit TreeCompleter(const Tree& tree)
      : own_(tree.nodes()), sizes_(clade_sizes(tree)), highest_(all_indices(own_.size())) {
    for (Index i = 0; i < own_.size(); ++i) {
      nodes_.push_back({own_[i].parent, own_[i].taxon});
      if (!own_[i].is_leaf()) continue;
      if (own_[i].taxon >= leaf_of_.size()) leaf_of_.resize(own_[i].taxon + 1, kNone);
      leaf_of_[own_[i].taxon] = i;
    }
  }

  Tree completed(const Tree& guide) && {
    // The images of the subtrees whose parents are still to come.
    std::vector<Image> waiting;
    std::vector<Index> children(guide.nodes().size());
    for (Index i = 0; i < children.size(); ++i) {
      const Node& node = guide.nodes()[i];
      const Image image =
          node.is_leaf() ? image_of_leaf(node.taxon) : graft(std::span(waiting).last(children[i]));
      waiting.resize(waiting.size() - children[i]);
      waiting.push_back(image);
      if (i != guide.root()) ++children[node.parent];
    }
    // A guide with none of the tree's taxa becomes its sister.
    if (waiting[0].present == 0) {
      waiting.push_back({static_cast<Index>(own_.size() - 1), sizes_.back()});
      graft(waiting);
    }
    return tree_from_parents(nodes_, true);
  }

 private:
  /// The node that stands for a clade of the guide, and how many of the clade's taxa the tree has.
  /// If it has none, the node is the top of a copy of the clade.
  struct Image {
    Index node = kNone;
    Index present = 0;
  };

  Index add_node(TaxonId taxon = kNone) {
    nodes_.push_back({.taxon = taxon});
    return static_cast<Index>(nodes_.size() - 1);
  }

  Image image_of_leaf(TaxonId taxon) {
    const bool is_missing = taxon >= leaf_of_.size() || leaf_of_[taxon] == kNone;
    return is_missing ? Image{add_node(taxon), 0} : Image{leaf_of_[taxon], 1};
  }

  /// The common ancestor of the children's images, unless a stray taxon makes that over twice too
  /// large, in which case the largest child's image serves better.
  Image image_of(std::span<const Image> children) const {
    Image joint;
    Image largest;
    for (const Image& image : children) {
      if (image.present == 0) continue;
      if (image.present > largest.present) largest = image;
      if (joint.present == 0) joint.node = image.node;
      for (Index other = image.node; other != joint.node;) {
        Index& lower = other < joint.node ? other : joint.node;
        lower = own_[lower].parent;
      }
      joint.present += image.present;
    }
    if (joint.present > 0 && sizes_[joint.node] > 2 * joint.present) joint.node = largest.node;
    return joint;
  }

  Image graft(std::span<const Image> children) {
    const Image image = image_of(children);
    if (std::ranges::count(children, 0U, &Image::present) == 0) return image;
    const Index fork = add_node();
    for (const Image& child : children) {
      if (child.present == 0) nodes_[child.node].parent = fork;
    }
    if (image.present == 0) return {fork, 0};
    const Index below = std::exchange(highest_[image.node], fork);
    nodes_[fork].parent = std::exchange(nodes_[below].parent, fork);
    return image;
  }

  std::span<const Node> own_;
  /// For each of the tree's own nodes: its size, and the last fork grafted above it.
  std::vector<Index> sizes_;
  std::vector<Index> highest_;
  std::vector<Index> leaf_of_;
  std::vector<Node> nodes_;
};

}  // namespace

Tree completed_from(const Tree& tree, const Tree& guide, bool rooted) {
  std::vector<TaxonId> shared;
  if (!rooted && tree.root() > 0 && guide.root() > 0)
    std::ranges::set_intersection(tree.taxa(), guide.taxa(), std::back_inserter(shared));
  if (shared.empty()) return TreeCompleter(tree).completed(guide).with_rooting(rooted);
  const Tree hung = rooted_at_taxon(tree, shared.back());
  return with_root_as_taxon(TreeCompleter(hung).completed(rooted_at_taxon(guide, shared.back())),
                            shared.back());
}

}  // namespace treeatlas
