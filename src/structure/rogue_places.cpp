#include "structure/rogue_places.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <tuple>
#include <utility>

#include "structure/rogue_scope.hpp"
#include "tree/clade_counts.hpp"
#include "tree/consensus.hpp"

namespace treeatlas {
namespace {

/// Lays one tree at a time over the consensus. Both hang from the same anchor, and a node of either
/// is known by the taxa below it that are not rogues.
class ConsensusOverlay {
 public:
  ConsensusOverlay(const Tree& consensus, const TreeSet& trees, std::span<const TaxonId> rogues,
                   bool rooted)
      : nodes_(consensus.nodes()),
        builder_({.rooted = rooted}),
        leaf_of_(trees.taxa().size(), kNone),
        leaf_prints_(rogues.size()) {
    // The rogues are the first leaves, and the consensus's greatest taxon is the last. Unless the
    // trees are rooted that is the anchor, which `consensus` puts at its root.
    for (const TaxonId rogue : rogues) leaf_of_[rogue] = taxa_++;
    for (const TaxonId taxon : consensus.taxa()) {
      leaf_of_[taxon] = taxa_++;
      leaf_prints_.push_back(Fingerprint::of_leaf(taxon));
    }
    if (rooted) leaf_prints_.emplace_back();
    top_edge_ = consensus.root();
    std::vector<Fingerprint> prints(nodes_.size());
    for (Index node = 0; node < nodes_.size(); ++node) {
      const Node& at = nodes_[node];
      if (at.is_leaf() && leaf_of_[at.taxon] + 1 == leaf_prints_.size()) {
        assert(at.parent == consensus.root());
        top_edge_ = node;
        continue;
      }
      if (at.is_leaf()) prints[node] = Fingerprint::of_leaf(at.taxon);
      node_of_.emplace(prints[node], node);
      if (at.parent != kNone) prints[at.parent] += prints[node];
    }
  }

  void lay(const Tree& tree) {
    builder_.build(tree, leaf_of_, taxa_, clades_);
    prints_ = leaf_prints_;
    parents_.resize(prints_.size() + clades_.clades.size());
    forks_.assign(parents_.size(), false);
    std::vector<bool> is_shared(nodes_.size());
    for (const Clade& clade : clades_.clades) {
      Fingerprint print;
      for (const Index child : clades_.children_of(clade)) {
        if (print != Fingerprint{} && prints_[child] != Fingerprint{})
          forks_[prints_.size()] = true;
        print += prints_[child];
        parents_[child] = static_cast<Index>(prints_.size());
      }
      prints_.push_back(print);
      if (const auto found = node_of_.find(print); found != node_of_.end())
        is_shared[found->second] = true;
    }
    link_regions(is_shared);
  }

  /// Adds the `weight` of the tree last laid to the places of one rogue.
  void add(Index rogue, double weight, std::map<std::pair<Index, bool>, double>& places) const {
    Index joint = rogue;
    while (prints_[joint] == Fingerprint{}) joint = parents_[joint];
    auto found = node_of_.find(prints_[joint]);
    if (found != node_of_.end() && !forks_[joint]) {
      const bool is_top = nodes_[found->second].parent == kNone;
      places[{is_top ? top_edge_ : found->second, true}] += weight;
      return;
    }
    while (found == node_of_.end()) {
      joint = parents_[joint];
      found = node_of_.find(prints_[joint]);
    }
    Index size = 0;
    for (Index node = found->second; node != kNone; node = next_in_region_[node]) ++size;
    for (Index node = found->second; node != kNone; node = next_in_region_[node])
      places[{node, false}] += weight / size;
  }

 private:
  /// A region is the inner nodes of the consensus that are joined by edges which the tree lacks.
  /// Its nodes are listed from its top one.
  void link_regions(const std::vector<bool>& is_shared) {
    next_in_region_.assign(nodes_.size(), kNone);
    for (auto node = static_cast<Index>(nodes_.size() - 1); node-- > 0;) {
      if (nodes_[node].is_leaf() || is_shared[node]) continue;
      next_in_region_[node] = std::exchange(next_in_region_[nodes_[node].parent], node);
    }
  }

  std::span<const Node> nodes_;
  CladeBuilder builder_;
  std::vector<Index> leaf_of_;
  std::vector<Fingerprint> leaf_prints_;
  Index taxa_ = 0;
  /// The node whose edge leads to the anchor.
  Index top_edge_;
  CladeMap<Index> node_of_;
  std::vector<Index> next_in_region_;

  Clades clades_;
  /// For each node of the tree. A node forks if two of its children hold more than rogues.
  std::vector<Fingerprint> prints_;
  std::vector<Index> parents_;
  std::vector<bool> forks_;
};

/// For each node, the name below it that comes first.
std::vector<std::string_view> first_names_below(const Tree& tree, const Taxa& taxa) {
  std::vector<std::string_view> first(tree.nodes().size());
  for (Index node = 0; node < tree.root(); ++node) {
    if (tree.nodes()[node].is_leaf()) first[node] = taxa.name(tree.nodes()[node].taxon);
    std::string_view& above = first[tree.nodes()[node].parent];
    if (above.empty() || first[node] < above) above = first[node];
  }
  return first;
}

/// Rebuilds the consensus from its `nodes`, with new parents, so that children come in this
/// `order`, and renumbers the places to match.
void rebuild_consensus(RoguePlaces& placed, std::vector<Node> nodes,
                       const std::vector<NodeNote>& notes, std::span<const Index> order) {
  std::vector<Index> moved_to(nodes.size());
  for (Index i = 0; i < order.size(); ++i) moved_to[order[i]] = i;
  // A consensus has no lengths, so each node carries its old number there.
  for (Index i = 0; i < nodes.size(); ++i) {
    nodes[i].length = i;
    if (nodes[i].parent != kNone) nodes[i].parent = moved_to[nodes[i].parent];
  }
  const bool rooted = placed.consensus.is_rooted();
  const Tree tree = tree_from_parents(pick(nodes, order), rooted, pick(notes, order));
  nodes.assign(tree.nodes().begin(), tree.nodes().end());
  for (Index i = 0; i < nodes.size(); ++i)
    moved_to[static_cast<Index>(std::exchange(nodes[i].length, kNA))] = i;
  placed.consensus = Tree(std::move(nodes), rooted, {tree.notes().begin(), tree.notes().end()});
  for (std::vector<RoguePlace>& places : placed.of_rogue) {
    for (RoguePlace& place : places) place.node = moved_to[place.node];
  }
}

void hang_from_centre(RoguePlaces& placed, const Taxa& taxa) {
  const Tree old = placed.consensus;
  const std::vector<Index> sizes = clade_sizes(old);
  const std::vector<std::string_view> first = first_names_below(old, taxa);
  // Of two centres, that on the side of the first name is taken.
  Index centre = 0;
  while (2 * sizes[centre] + (first[centre] == first.back() ? 1 : 0) <= sizes.back()) ++centre;
  std::vector<Node> nodes(old.nodes().begin(), old.nodes().end());
  std::vector<NodeNote> notes(old.notes().begin(), old.notes().end());
  std::vector<Index> edge_moved_to = all_indices(nodes.size());
  nodes[centre].parent = kNone;
  notes[centre] = {};
  for (Index below = centre; below != old.root(); below = old.nodes()[below].parent) {
    const Index above = edge_moved_to[below] = old.nodes()[below].parent;
    nodes[above].parent = below;
    notes[above] = old.notes()[below];
  }
  for (std::vector<RoguePlace>& places : placed.of_rogue) {
    for (RoguePlace& place : places) {
      if (place.on_edge) place.node = edge_moved_to[place.node];
    }
  }
  rebuild_consensus(placed, nodes, notes, all_indices(nodes.size()));
}

/// Leaves no trace of the order in which the trees were written.
void put_places_in_order(RoguePlaces& placed, const Taxa& taxa) {
  const Tree old = placed.consensus;
  const std::vector<Index> sizes = clade_sizes(old);
  const std::vector<std::string_view> first = first_names_below(old, taxa);
  std::vector<Index> order = all_indices(sizes.size());
  std::ranges::sort(order, {}, [&](Index node) { return std::pair(sizes[node], first[node]); });
  rebuild_consensus(placed, {old.nodes().begin(), old.nodes().end()},
                    {old.notes().begin(), old.notes().end()}, order);
  for (std::vector<RoguePlace>& places : placed.of_rogue) {
    std::ranges::sort(places, {}, [](const RoguePlace& place) {
      return std::tuple(-place.share, place.node, place.on_edge);
    });
  }
}

std::vector<std::vector<RoguePlace>> count_rogue_places(const Tree& consensus, const TreeSet& trees,
                                                        std::span<const TaxonId> rogues,
                                                        bool rooted, const Context& context) {
  if (rogues.empty()) return {};
  ConsensusOverlay overlay(consensus, trees, rogues, rooted);
  std::vector<std::map<std::pair<Index, bool>, double>> weights(rogues.size());
  double total = 0;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    context.stop_if_asked();
    overlay.lay(trees[tree]);
    for (Index rogue = 0; rogue < rogues.size(); ++rogue)
      overlay.add(rogue, trees.info(tree).weight, weights[rogue]);
    total += trees.info(tree).weight;
  }
  std::vector<std::vector<RoguePlace>> places(rogues.size());
  for (Index rogue = 0; rogue < rogues.size(); ++rogue) {
    for (const auto& [at, weight] : weights[rogue])
      places[rogue].push_back({at.first, at.second, weight / total});
  }
  return places;
}

}  // namespace

RoguePlaces place_rogues(const TreeSet& trees, std::span<const TaxonId> rogues, bool rooted,
                         const Context& context) {
  const Tree tree = consensus(without_taxa(trees, rogues), {.rooted = rooted}, context);
  RoguePlaces placed{tree, count_rogue_places(tree, trees, rogues, rooted, context)};
  if (!rooted) hang_from_centre(placed, trees.taxa());
  put_places_in_order(placed, trees.taxa());
  return placed;
}

}  // namespace treeatlas
