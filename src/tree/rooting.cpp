#include "tree/rooting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "tree/edge_notes.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/support.hpp"

namespace treeatlas {
namespace {

TaxonId named_taxon(const Taxa& taxa, const std::string& name) {
  if (const auto taxon = taxa.find(name)) return *taxon;
  const auto alike = std::ranges::find_if(
      taxa.names(), [&](const std::string& other) { return spelled_alike(name, other); });
  throw InputError(fmt::format("the outgroup {} is in none of the trees; {}", excerpt(name),
                               alike == taxa.names().end()
                                   ? "'treeatlas check --json' lists their taxa"
                                   : fmt::format("did you mean {}?", excerpt(*alike))));
}

/// For each taxon, its place in the outgroup's list, or `kNone`.
std::vector<Index> outgroup_ranks(const Taxa& taxa, std::span<const std::string> names) {
  std::vector<Index> ranks(taxa.size(), kNone);
  for (auto i = static_cast<Index>(names.size()); i-- > 0;) ranks[named_taxon(taxa, names[i])] = i;
  return ranks;
}

/// The leaves on one side of an edge.
struct EdgeSide {
  Index leaves = 0;
  Index in_outgroup = 0;
  /// The least rank among them.
  Index rank = kNone;

  void add(const EdgeSide& other) {
    leaves += other.leaves;
    in_outgroup += other.in_outgroup;
    rank = std::min(rank, other.rank);
  }
};

struct RootPlace {
  /// The node below the root's edge, or `kNone` if the outgroup cannot root the tree.
  Index node = kNone;
  bool is_split = false;
};

RootPlace find_root_place(const Tree& tree, std::span<const Index> ranks) {
  const std::span<const Node> nodes = tree.nodes();
  std::vector<EdgeSide> below(nodes.size());
  // What is above a node is its siblings before it, those after it, and what is above its parent.
  std::vector<EdgeSide> above(nodes.size());
  for (Index i = 0; i < tree.root(); ++i) {
    if (nodes[i].is_leaf()) {
      const Index rank = ranks[nodes[i].taxon];
      below[i] = {1, rank == kNone ? 0U : 1U, rank};
    }
    above[i] = below[nodes[i].parent];
    below[nodes[i].parent].add(below[i]);
  }
  const EdgeSide all = below.back();
  if (all.in_outgroup == 0 || all.in_outgroup == all.leaves) return {};
  std::vector<EdgeSide> later(nodes.size());
  EdgeSide best;
  Index node = kNone;
  for (Index i = tree.root(); i-- > 0;) {
    above[i].add(later[nodes[i].parent]);
    above[i].add(above[nodes[i].parent]);
    later[nodes[i].parent].add(below[i]);
    for (const EdgeSide& side : {below[i], above[i]}) {
      if (side.in_outgroup < side.leaves || side.leaves < best.leaves) continue;
      if (side.leaves == best.leaves && side.rank > best.rank) continue;
      best = side;
      node = i;
    }
  }
  return {node, best.leaves < all.in_outgroup};
}

bool is_at_root_of_two(const Tree& tree, Index node) {
  return tree.nodes()[node].parent == tree.root() && tree.root_degree() == 2;
}

Tree on_outgroup(const Tree& tree, std::span<const Index> ranks) {
  const Index node = find_root_place(tree, ranks).node;
  // Wherever such a tree's own root is, nothing says that it matches the roots of the others.
  return node == kNone ? tree.with_rooting(false) : root_above(tree, node);
}

/// The notes for `root_above`, with a blank one for the new root at the end.
std::vector<NodeNote> rerooted_notes(const Tree& tree, Index node) {
  const std::span<const Node> nodes = tree.nodes();
  const std::span<const NodeNote> old = tree.notes();
  if (old.empty()) return {};
  const std::vector<LabelParts> labels = label_parts(tree);
  std::vector<NodeNote> notes(old.begin(), old.end());
  const auto move_edge = [&](Index from, Index to) {
    notes[to] = with_edge_of(old[to], labels[to], old[from], labels[from]);
  };
  Index below = node;
  for (; nodes[below].parent != tree.root(); below = nodes[below].parent)
    move_edge(below, nodes[below].parent);
  move_edge(below, tree.root());
  if (tree.root_degree() == 2) {
    // The old root vanishes, and its two edges become one. Each tree that has either clade has
    // that split, so the greater support is the nearer to the split's.
    notes.back() = {};
    const auto first =
        static_cast<Index>(std::ranges::find(nodes, tree.root(), &Node::parent) - nodes.begin());
    const Index other = below == first ? tree.root() - 1 : first;
    const auto support = [&](Index i) { return support_in_label(support_text(old[i], labels[i])); };
    if (!nodes[other].is_leaf() && support(below) > support(other)) move_edge(below, other);
  }
  notes.emplace_back();
  return notes;
}

}  // namespace

Tree root_above(const Tree& tree, Index node) {
  // A root that is already on this edge stays where it is, as dated trees need.
  if (is_at_root_of_two(tree, node)) return tree.with_rooting(true);
  const std::span<const Node> old = tree.nodes();
  std::vector<Node> nodes(old.begin(), old.end());
  const auto root = static_cast<Index>(nodes.size());
  nodes.emplace_back();

  // Each node on the way up hangs from the one below it, by that one's old edge.
  for (Index below = node; old[below].parent != kNone; below = old[below].parent) {
    const Index above = old[below].parent;
    nodes[above].parent = below == node ? root : below;
    nodes[above].length = old[below].length;
  }
  nodes[node].parent = root;
  nodes[node].length = nodes[old[node].parent].length = old[node].length / 2;
  return tree_from_parents(nodes, true, rerooted_notes(tree, node));
}

TreeSet root_on_outgroup(const TreeSet& trees, std::span<const std::string> outgroup) {
  const std::vector<Index> ranks = outgroup_ranks(trees.taxa(), outgroup);
  TreeSet rooted = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i)
    rooted.add(on_outgroup(trees[i], ranks), trees.info(i));
  return rooted;
}

OutgroupCensus check_outgroup(const TreeStream& trees, std::span<const std::string> outgroup,
                              const Context& context) {
  OutgroupCensus census;
  std::size_t total = 0;
  std::string first_split;
  std::string first_unrooted;
  trees.for_each([&](const TreeSet& batch) {
    const std::vector<Index> ranks = outgroup_ranks(batch.taxa(), outgroup);
    for (std::size_t i = 0; i < batch.size(); ++i, ++total) {
      const RootPlace place = find_root_place(batch[i], ranks);
      const auto where = [&] { return at(batch.origin(i), batch.describe(i)); };
      if (place.is_split && census.split++ == 0) first_split = where();
      if (place.node == kNone && census.unrooted++ == 0) first_unrooted = where();
    }
  });
  if (census.unrooted == total) {
    throw InputError(
        "no tree has both a taxon of the outgroup and another; name fewer taxa, or others, in "
        "--outgroup");
  }
  if (census.split > 0) {
    context.notice(fmt::format(
        "in {} of {} the outgroup is not one group, so the root is on its largest part, or of "
        "equal parts on the one named first; the first is {}",
        census.split, counted(total, "tree"), first_split));
  }
  if (census.unrooted > 0) {
    context.notice(fmt::format(
        "{} of {} cannot be rooted, for lack of an outgroup taxon or of any taxon outside the "
        "outgroup; the first is {}",
        census.unrooted, counted(total, "tree"), first_unrooted));
  }
  return census;
}

TreeSet with_outgroup_at_base(const TreeSet& trees, std::span<const std::string> outgroup) {
  // The trees that these were made from may have been pruned of some of their outgroup.
  std::vector<std::string> left(outgroup.begin(), outgroup.end());
  std::erase_if(left, [&](const std::string& name) { return !trees.taxa().find(name); });
  const std::vector<Index> ranks = outgroup_ranks(trees.taxa(), left);
  TreeSet rooted = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i)
    rooted.add(trees[i].is_rooted() ? trees[i] : on_outgroup(trees[i], ranks), trees.info(i));
  return rooted;
}

}  // namespace treeatlas
