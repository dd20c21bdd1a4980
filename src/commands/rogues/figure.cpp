#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "commands/rogues/rogues.hpp"
#include "present/tree_drawing.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// A consensus with more nodes is drawn only as far as the rogues go, and with this many at most.
constexpr std::size_t kMostNodesDrawn = 130;

/// The nodes below which the rogues are most often found. Each comes with all those above it.
std::vector<bool> nodes_to_draw(const Tree& tree, std::span<const std::vector<RoguePlace>> rogues) {
  std::vector<bool> is_drawn(tree.nodes().size(), tree.nodes().size() <= kMostNodesDrawn);
  if (is_drawn.front()) return is_drawn;
  std::vector<double> below(is_drawn.size());
  for (const std::vector<RoguePlace>& places : rogues) {
    for (const RoguePlace& place : places) below[place.node] += place.share;
  }
  for (Index node = 0; node < tree.root(); ++node) below[tree.nodes()[node].parent] += below[node];
  if (rogues.empty()) std::ranges::copy(clade_sizes(tree), below.begin());
  std::vector<Index> order = all_indices(below.size());
  std::ranges::sort(order, std::greater(),
                    [&](Index node) { return std::pair(below[node], node); });
  for (const Index node : std::span(order).first(kMostNodesDrawn)) is_drawn[node] = below[node] > 0;
  return is_drawn;
}

/// The nodes of the consensus that are drawn. The children of a node that are not drawn share one
/// row.
class PartOfConsensus {
 public:
  PartOfConsensus(const Tree& tree, const std::vector<bool>& is_drawn,
                  std::span<const std::string> names)
      : tree_(tree.nodes()), own_(tree_.size(), kNone), hidden_row_(tree_.size(), kNone) {
    const std::vector<Index> sizes = clade_sizes(tree);
    std::vector<std::vector<Index>> children(tree_.size());
    for (Index node = 0; node < tree.root(); ++node) children[tree_[node].parent].push_back(node);
    for (Index node = 0; node < tree_.size(); ++node) {
      if (!is_drawn[node]) continue;
      std::vector<Index> ends;
      std::vector<Index> hidden;
      Index hidden_taxa = 0;
      for (const Index child : children[node]) {
        is_drawn[child] ? ends.push_back(own_[child]) : hidden.push_back(child);
        hidden_taxa += is_drawn[child] ? 0 : sizes[child];
      }
      if (!ends.empty() && !hidden.empty()) {
        ends.push_back(add(hidden.size() == 1 ? names[hidden[0]]
                                              : counted(hidden_taxa, "other taxon", "other taxa")));
      }
      own_[node] = add(ends.empty() ? names[node] : "");
      for (const Index end : ends) nodes[end].parent = own_[node];
      hidden_row_[node] = ends.empty() ? own_[node] : ends.back();
    }
  }

  void mark(std::span<const RoguePlace> places, Index rogue) {
    std::map<std::pair<Index, bool>, double> shares;
    for (const RoguePlace& place : places) {
      Index node = place.node;
      while (own_[node] == kNone) node = tree_[node].parent;
      shares[node == place.node ? std::pair(own_[node], place.on_edge)
                                : std::pair(hidden_row_[node], false)] += place.share;
    }
    for (const auto& [where, share] : shares)
      nodes[where.first].spots.push_back(
          {rogue, share, where.second, percent(share) + " of the trees"});
  }

  std::vector<DrawnNode> nodes;

 private:
  Index add(std::string label) {
    nodes.push_back({.label = std::move(label)});
    return static_cast<Index>(nodes.size() - 1);
  }

  std::span<const Node> tree_;
  /// For each node of the consensus, its place among `nodes`, and that of the row which holds
  /// whatever children of it are not drawn.
  std::vector<Index> own_;
  std::vector<Index> hidden_row_;
};

}  // namespace

Figure rogue_figure(const RogueAnalysis& result) {
  // An agreed clade is drawn as its first taxon.
  std::vector<std::vector<RoguePlace>> places;
  std::vector<std::string> names;
  std::size_t rogue = 0;
  for (const RogueStep& step : result.search.steps) {
    if (places.size() == kPalette.size()) break;
    places.push_back(result.places.of_rogue[rogue]);
    names.push_back(listed(pick(result.trees.taxa().names(), step.taxa), 2));
    rogue += step.taxa.size();
  }
  Figure figure{
      .name = "rogues",
      .title = places.empty() ? "The majority consensus; no rogue was found"
                              : "Where the rogues join the majority consensus",
      .caption =
          "A point's area is the share of the trees in which the rogue joins that "
          "edge or node. A point at the tip of a row of several taxa is for places among them."};
  if (places.size() < result.search.steps.size()) {
    figure.title += fmt::format(" (the first {} of {})", rogue, result.places.of_rogue.size());
  }
  const Tree& tree = result.places.consensus;
  PartOfConsensus part(tree, nodes_to_draw(tree, places), consensus_clade_names(result));
  for (Index i = 0; i < places.size(); ++i) part.mark(places[i], i);
  figure.picture = draw_tree({.nodes = std::move(part.nodes),
                              .spots = {figure.title, names},
                              .remarks = {places.empty() ? figure.title : figure.caption}});
  return figure;
}

}  // namespace treeatlas
