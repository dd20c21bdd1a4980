#include "treeatlas/tree/rooting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "treeatlas/base/text.hpp"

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

std::vector<bool> mark_taxa(const Taxa& taxa, std::span<const std::string> names) {
  std::vector<bool> is_named(taxa.size());
  for (const std::string& name : names) is_named[named_taxon(taxa, name)] = true;
  return is_named;
}

/// The number of outgroup taxa below each node.
std::vector<Index> count_outgroup(const Tree& tree, const std::vector<bool>& is_outgroup) {
  const std::span<const Node> nodes = tree.nodes();
  std::vector<Index> inside(nodes.size());
  for (Index i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_leaf() && is_outgroup[nodes[i].taxon]) inside[i] = 1;
    if (i != tree.root()) inside[nodes[i].parent] += inside[i];
  }
  return inside;
}

/// The node whose edge parts the outgroup from the rest, or `kNone`.
Index parting_edge(const Tree& tree, std::span<const Index> inside) {
  const std::vector<Index> sizes = clade_sizes(tree);
  const Index outgroup = inside.back();
  const Index ingroup = sizes.back() - outgroup;
  for (Index i = 0; i < tree.root(); ++i) {
    if (inside[i] == outgroup && sizes[i] == outgroup) return i;
    if (inside[i] == 0 && sizes[i] == ingroup) return i;
  }
  return kNone;
}

Index outgroup_edge(const TreeSet& trees, std::size_t index, const std::vector<bool>& is_outgroup) {
  const std::vector<Index> inside = count_outgroup(trees[index], is_outgroup);
  if (inside.back() == 0) {
    throw trees.error(index, "has none of the outgroup taxa; add one that it has to --outgroup");
  }
  if (inside.back() == trees[index].leaf_count())
    throw trees.error(index, "has only outgroup taxa; name fewer in --outgroup");
  if (const Index edge = parting_edge(trees[index], inside); edge != kNone) return edge;
  throw trees.error(index,
                    "has no edge that parts the outgroup from the other taxa; name a single "
                    "taxon in --outgroup");
}

}  // namespace

Tree root_above(const Tree& tree, Index node) {
  const std::span<const Node> old = tree.nodes();
  // A root that is already on this edge stays where it is, as dated trees need.
  if (old[node].parent == tree.root() && tree.root_degree() == 2) return tree.with_rooting(true);
  std::vector<Node> nodes(old.begin(), old.end());
  std::vector<NodeNote> notes(tree.notes().begin(), tree.notes().end());
  const auto root = static_cast<Index>(nodes.size());
  nodes.emplace_back();
  if (!notes.empty()) notes.emplace_back();

  // Each node on the way up hangs from the one below it, by that one's old edge.
  for (Index below = node; old[below].parent != kNone; below = old[below].parent) {
    const Index above = old[below].parent;
    nodes[above].parent = below == node ? root : below;
    nodes[above].length = old[below].length;
    if (!notes.empty()) {
      notes[above].label = tree.notes()[below].label;
      notes[above].edge_comments = tree.notes()[below].edge_comments;
    }
  }
  nodes[node].parent = root;
  nodes[node].length = nodes[old[node].parent].length = old[node].length / 2;
  return tree_from_parents(nodes, true, notes);
}

TreeSet root_on_outgroup(const TreeSet& trees, std::span<const std::string> outgroup) {
  const std::vector<bool> is_outgroup = mark_taxa(trees.taxa(), outgroup);
  TreeSet rooted = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i) {
    rooted.add(root_above(trees[i], outgroup_edge(trees, i, is_outgroup)), trees.info(i));
  }
  return rooted;
}

TreeSet with_outgroup_at_base(const TreeSet& trees, std::span<const std::string> outgroup) {
  const std::vector<bool> is_outgroup = mark_taxa(trees.taxa(), outgroup);
  TreeSet rooted = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const Tree& tree = trees[i];
    const std::vector<Index> inside = count_outgroup(tree, is_outgroup);
    if (tree.is_rooted() || inside.back() == 0) {
      rooted.add(tree, trees.info(i));
      continue;
    }
    const Index edge = parting_edge(tree, inside);
    // In postorder, the first node with an outgroup taxon is a leaf.
    const auto leaf = static_cast<Index>(std::ranges::find(inside, 1U) - inside.begin());
    rooted.add(root_above(tree, edge == kNone ? leaf : edge), trees.info(i));
  }
  return rooted;
}

}  // namespace treeatlas
