#include "tree/rogue_places.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdint>
#include <ranges>
#include <tuple>
#include <utility>

#include "tree/clade_counts.hpp"

namespace treeatlas {
namespace {

/// The weight at each place of one rogue: a node of the consensus, or the edge above it.
using PlaceWeights = boost::unordered_flat_map<std::pair<Index, bool>, double>;

/// Lays one tree at a time over the consensus. Unless they are rooted, both hang from one leaf, the
/// anchor. A node of either is known by the taxa below it that are not rogues.
class ConsensusOverlay {
 public:
  ConsensusOverlay(const Tree& consensus, std::size_t taxa)
      : nodes_(consensus.nodes()),
        print_of_(taxa + 1),
        node_of_taxon_(taxa + 1),
        top_edge_(consensus.root()),
        may_be_node_(std::bit_ceil(16 * nodes_.size())) {
    std::vector<Fingerprint> prints(nodes_.size());
    for (Index node = 0; node < nodes_.size(); ++node) {
      const Node& at = nodes_[node];
      if (at.is_leaf() && at.parent == consensus.root() && anchor_ == kNone &&
          !consensus.is_rooted()) {
        anchor_ = at.taxon;
        top_edge_ = node;
        continue;
      }
      if (at.is_leaf()) prints[node] = print_of_[at.taxon] = Fingerprint::of_leaf(at.taxon);
      node_of_.emplace(prints[node], node);
      may_be_node_[slot_of(prints[node])] = 1;
      if (!at.is_leaf() && at.parent != kNone) inner_.push_back(node);
      if (at.parent != kNone) prints[at.parent] += prints[node];
    }
    assert(consensus.is_rooted() || anchor_ != kNone);
  }

  void lay(const Tree& tree) {
    const std::span<const Node> nodes = tree.nodes();
    laid_.assign(nodes.size(), {});
    // Inner nodes use the spare last taxon, which saves a branch for each node.
    for (Index i = 0; i < tree.root(); ++i) {
      const std::size_t taxon = std::min<std::size_t>(nodes[i].taxon, print_of_.size() - 1);
      node_of_taxon_[taxon] = i;
      laid_[i].parent = nodes[i].parent;
      laid_[i].print += print_of_[taxon];
      laid_[nodes[i].parent].print += laid_[i].print;
      laid_[nodes[i].parent].filled_children += laid_[i].is_filled() ? 1 : 0;
    }
    if (anchor_ != kNone) hang_from(node_of_taxon_[anchor_], nodes);
    next_in_region_.clear();
  }

  /// Adds the `weight` of the tree last laid to the places of one rogue.
  void add(TaxonId rogue, double weight, PlaceWeights& places) {
    Index joint = node_of_taxon_[rogue];
    while (!laid_[joint].is_filled()) joint = laid_[joint].parent;
    auto found = node_of_.find(laid_[joint].print);
    if (found != node_of_.end() && laid_[joint].filled_children < 2) {
      const bool is_top = nodes_[found->second].parent == kNone;
      places[{is_top ? top_edge_ : found->second, true}] += weight;
      return;
    }
    while (found == node_of_.end()) {
      joint = laid_[joint].parent;
      found = node_of_.find(laid_[joint].print);
    }
    if (next_in_region_.empty()) link_regions();
    Index size = 0;
    for (Index node = found->second; node != kNone; node = next_in_region_[node]) ++size;
    for (Index node = found->second; node != kNone; node = next_in_region_[node])
      places[{node, false}] += weight / size;
  }

 private:
  struct LaidNode {
    Fingerprint print;
    Index parent = kNone;
    /// The number of its children that hold more than rogues.
    Index filled_children = 0;

    bool is_filled() const { return (print.low | print.high) != 0; }
  };

  /// Turns over the edges between the `anchor` and the root.
  void hang_from(Index anchor, std::span<const Node> nodes) {
    const Fingerprint all = laid_.back().print;
    LaidNode below = laid_[anchor];
    for (Index from = anchor, node = nodes[anchor].parent; node != kNone;
         from = node, node = nodes[node].parent) {
      const LaidNode old = laid_[node];
      laid_[node] = {
          all - below.print, from,
          old.filled_children - (below.is_filled() ? 1 : 0) + (old.print != all ? 1 : 0)};
      below = old;
    }
  }

  /// A region is the inner nodes of the consensus that are joined by edges which the tree lacks.
  /// Its nodes are listed from its top one.
  void link_regions() {
    is_shared_.assign(nodes_.size(), 0);
    // Each inner node of the consensus that the tree has is a fork there too.
    forks_.resize(laid_.size());
    std::size_t count = 0;
    for (const LaidNode& node : laid_) {
      forks_[count] = node.print;
      count += (node.filled_children > 1 ? 1U : 0U) & may_be_node_[slot_of(node.print)];
    }
    for (const Fingerprint print : std::span(forks_).first(count)) {
      if (const auto found = node_of_.find(print); found != node_of_.end())
        is_shared_[found->second] = 1;
    }
    next_in_region_.assign(nodes_.size(), kNone);
    lacking_.resize(inner_.size());
    count = 0;
    for (const Index node : std::views::reverse(inner_)) {
      lacking_[count] = node;
      count += 1 - is_shared_[node];
    }
    for (const Index node : std::span(lacking_).first(count))
      next_in_region_[node] = std::exchange(next_in_region_[nodes_[node].parent], node);
  }

  std::size_t slot_of(Fingerprint print) const { return print.high & (may_be_node_.size() - 1); }

  std::span<const Node> nodes_;
  /// For each taxon. The rogues and the anchor have no print.
  std::vector<Fingerprint> print_of_;
  std::vector<Index> node_of_taxon_;
  TaxonId anchor_ = kNone;
  /// The node whose edge leads to the anchor.
  Index top_edge_;
  CladeMap<Index> node_of_;
  /// Spares most look-ups that would fail, which the processor cannot foresee.
  std::vector<std::uint8_t> may_be_node_;
  /// The inner nodes below the root, and those of them that a tree lacks.
  std::vector<Index> inner_;
  std::vector<Index> lacking_;
  /// Empty until the tree last laid needs it.
  std::vector<Index> next_in_region_;
  std::vector<LaidNode> laid_;
  std::vector<Fingerprint> forks_;
  std::vector<std::uint8_t> is_shared_;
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
                                                        const Context& context) {
  if (rogues.empty()) return {};
  ConsensusOverlay overlay(consensus, trees.taxa().size());
  std::vector<PlaceWeights> weights(rogues.size());
  double total = 0;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    context.stop_if_asked();
    overlay.lay(trees[tree]);
    for (Index rogue = 0; rogue < rogues.size(); ++rogue)
      overlay.add(rogues[rogue], trees.info(tree).weight, weights[rogue]);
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

RoguePlaces place_rogues(const TreeSet& trees, std::span<const TaxonId> rogues,
                         const Tree& majority, const Context& context) {
  RoguePlaces placed{majority, count_rogue_places(majority, trees, rogues, context)};
  if (!majority.is_rooted()) hang_from_centre(placed, trees.taxa());
  put_places_in_order(placed, trees.taxa());
  return placed;
}

}  // namespace treeatlas
