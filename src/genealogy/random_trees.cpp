#include "genealogy/random_trees.hpp"

#include <fmt/format.h>

#include <utility>

#include "tree/rooting.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas {
namespace {

void require_leaves(std::size_t leaves, std::size_t if_rooted, bool rooted, const char* purpose) {
  const std::size_t fewest = if_rooted + (rooted ? 0 : 1);
  if (leaves < fewest) {
    throw InputError(fmt::format("{} needs at least {} leaves if {}, not {}", purpose, fewest,
                                 rooted ? "rooted" : "unrooted", leaves));
  }
}

/// A binary tree hung from a handle, which is its root or else one of its leaves. Each node then
/// stands for the edge above it, and the top node for the edge to the handle.
class HungTree {
 public:
  /// One leaf, below the leaf `handle` or, if that is `kNone`, below a root.
  HungTree(TaxonId leaf, TaxonId handle) : nodes_{{.taxon = leaf}}, handle_(handle) {}

  explicit HungTree(const Tree& tree) {
    if (tree.has_polytomy(tree.is_rooted())) {
      throw InputError("random moves need a binary tree, but this one has a polytomy; resolve it");
    }
    // The first node in postorder is a leaf.
    if (!tree.is_rooted()) handle_ = tree.nodes().front().taxon;
    std::vector<Node> nodes;
    const Tree rooted = tree.is_rooted() ? tree : root_above(tree, 0);
    for (const Node& node : rooted.nodes()) {
      nodes.push_back({.parent = node.parent, .taxon = node.taxon == handle_ ? kNone : node.taxon});
    }
    const Tree below(std::move(nodes), true);
    nodes_.assign(below.nodes().begin(), below.nodes().end());
  }

  /// Adds the taxa from `first` to `end - 1`.
  void grow(std::size_t first, std::size_t end, RandomStream& random) {
    for (std::size_t taxon = first; taxon < end; ++taxon) {
      const Index edge = any_edge(random);
      const auto joint = static_cast<Index>(nodes_.size());
      nodes_.push_back({.parent = std::exchange(nodes_[edge].parent, joint)});
      nodes_.push_back({.parent = joint, .taxon = static_cast<TaxonId>(taxon)});
    }
  }

  void move(SprChoice choice, RandomStream& random) {
    Index cut = any_edge(random);
    Index join = any_edge(random);
    while (!can_move(cut, join)) {
      if (choice == SprChoice::kPair || !can_cut(cut)) cut = any_edge(random);
      join = any_edge(random);
    }
    if (is_below(join, cut)) {
      rehang(cut, join);
    } else {
      regraft(cut, join);
    }
  }

  Tree tree() const {
    std::vector<Node> nodes = nodes_;
    if (handle_ != kNone) nodes.push_back({.parent = child(kNone, kNone), .taxon = handle_});
    return tree_from_parents(nodes, handle_ == kNone);
  }

 private:
  Index parent(Index node) const { return nodes_[node].parent; }
  Index any_edge(RandomStream& random) const {
    return static_cast<Index>(random.below(nodes_.size()));
  }

  Index child(Index of, Index other_than) const {
    Index node = 0;
    while (parent(node) != of || node == other_than) ++node;
    return node;
  }

  bool is_below(Index node, Index ancestor) const {
    while (node != kNone && node != ancestor) node = parent(node);
    return node == ancestor;
  }

  bool can_move(Index cut, Index join) const {
    const bool touch = parent(cut) == parent(join) || parent(cut) == join || parent(join) == cut;
    return !touch && (handle_ != kNone || !is_below(join, cut));
  }

  bool can_cut(Index cut) const {
    for (Index join = 0; join < nodes_.size(); ++join) {
      if (can_move(cut, join)) return true;
    }
    return false;
  }

  /// Moves the part below `cut` to an edge outside it.
  void regraft(Index cut, Index join) {
    const Index joint = parent(cut);
    nodes_[child(joint, cut)].parent = parent(joint);
    nodes_[joint].parent = std::exchange(nodes_[join].parent, joint);
  }

  /// Moves the part above `cut` to an edge below it, which turns over the path between them.
  void rehang(Index cut, Index join) {
    Index last = join;
    while (parent(last) != cut) last = parent(last);
    const Index other = child(cut, last);
    Index above = cut;
    for (Index node = std::exchange(nodes_[join].parent, cut); node != cut;) {
      const Index next = std::exchange(nodes_[node].parent, above);
      above = std::exchange(node, next);
    }
    nodes_[other].parent = last;
  }

  std::vector<Node> nodes_;
  TaxonId handle_ = kNone;
};

HungTree movable(const Tree& tree) {
  require_leaves(tree.leaf_count(), 3, tree.is_rooted(), "an SPR move");
  return HungTree(tree);
}

}  // namespace

Tree uniform_tree(std::size_t leaves, bool rooted, RandomStream& random) {
  require_leaves(leaves, 2, rooted, "a random tree");
  HungTree tree = rooted ? HungTree(0, kNone) : HungTree(1, 0);
  tree.grow(rooted ? 1 : 2, leaves, random);
  return tree.tree();
}

Tree with_random_leaves(const Tree& tree, std::size_t leaves, RandomStream& random) {
  HungTree grown(tree);
  grown.grow(tree.leaf_count(), leaves, random);
  return grown.tree();
}

Tree random_spr(const Tree& tree, RandomStream& random, std::size_t moves, SprChoice choice) {
  HungTree moved = movable(tree);
  for (std::size_t move = 0; move < moves; ++move) moved.move(choice, random);
  return moved.tree();
}

std::vector<Tree> spr_walk(const Tree& start, std::size_t count, RandomStream& random,
                           SprChoice choice) {
  HungTree moved = movable(start);
  std::vector<Tree> walk;
  for (std::size_t step = 0; step < count; ++step) {
    if (step > 0) moved.move(choice, random);
    walk.push_back(moved.tree());
  }
  return walk;
}

}  // namespace treeatlas
