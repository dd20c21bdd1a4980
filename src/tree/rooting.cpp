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

/// The node whose edge parts the outgroup from the rest.
Index outgroup_edge(const TreeSet& trees, std::size_t index, const std::vector<bool>& is_outgroup) {
  const Tree& tree = trees[index];
  const std::span<const Node> nodes = tree.nodes();
  const std::vector<Index> sizes = clade_sizes(tree);
  std::vector<Index> inside(nodes.size());
  for (Index i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_leaf() && is_outgroup[nodes[i].taxon]) inside[i] = 1;
    if (i != tree.root()) inside[nodes[i].parent] += inside[i];
  }
  const Index outgroup = inside.back();
  const Index ingroup = sizes.back() - outgroup;
  if (outgroup == 0) {
    throw trees.error(index, "has none of the outgroup taxa; add one that it has to --outgroup");
  }
  if (ingroup == 0) throw trees.error(index, "has only outgroup taxa; name fewer in --outgroup");
  for (Index i = 0; i < tree.root(); ++i) {
    if (inside[i] == outgroup && sizes[i] == outgroup) return i;
    if (inside[i] == 0 && sizes[i] == ingroup) return i;
  }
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
  std::vector<bool> is_outgroup(trees.taxa().size());
  for (const std::string& name : outgroup) is_outgroup[named_taxon(trees.taxa(), name)] = true;
  TreeSet rooted = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i) {
    rooted.add(root_above(trees[i], outgroup_edge(trees, i, is_outgroup)), trees.info(i));
  }
  return rooted;
}

}  // namespace treeatlas
