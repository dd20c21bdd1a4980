// The space of five-leaf trees, with their size and the edges to their leaves left out, is the
// Petersen graph. Each of the 10 splits parts a pair of leaves from the rest, and is a vertex. Two
// pairs with no leaf in common make one of the 15 topologies, which is an edge.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>

#include "points/tiny_leaves.hpp"
#include "present/tiny_parts.hpp"
#include "tree/clades.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr unsigned kFiveLeaves = 5;

/// Two leaves, as a bit for each.
using LeafPair = unsigned;

/// Vertices 0 to 4 are the outer pentagon, clockwise from the top, and 5 to 9 the star inside it.
LeafPair pair_at(unsigned vertex) {
  const auto bit = [&](unsigned step) { return 1U << (2 * vertex + step) % kFiveLeaves; };
  return vertex < kFiveLeaves ? bit(0) | bit(1) : bit(2) | bit(4);
}

unsigned vertex_of(LeafPair pair) {
  unsigned vertex = 0;
  while (pair_at(vertex) != pair) ++vertex;
  return vertex;
}

View::Place at_angle(double turns, double radius) {
  const double angle = 2 * std::numbers::pi * turns;
  return {radius * std::sin(angle), radius * std::cos(angle)};
}

View::Place place_of_vertex(unsigned vertex) {
  constexpr double kInnerRadius = 0.56;
  return at_angle(static_cast<double>(vertex) / kFiveLeaves,
                  vertex < kFiveLeaves ? 1 : kInnerRadius);
}

/// So far `along` the edge from one vertex to another, and so far to its left.
View::Place place_on_edge(unsigned from, unsigned to, double along, double aside) {
  const auto [x, y] = place_of_vertex(from);
  const double dx = place_of_vertex(to)[0] - x;
  const double dy = place_of_vertex(to)[1] - y;
  const double step = aside / std::hypot(dx, dy);
  return {x + along * dx - step * dy, y + along * dy + step * dx};
}

struct InnerEdge {
  unsigned vertex = 0;
  /// NA if the tree has none.
  double length = 0;
};

/// Those that are longer than 0, in the order of their vertices.
std::vector<InnerEdge> inner_edges(const Tree& tree, const TinyLeaves& leaves, bool rooted) {
  const Clades clades = clades_of(tree, {rooted, true});
  std::vector<InnerEdge> edges;
  for (Index split = 0; split < clades.split_count(); ++split) {
    const double length = clades.lengths[kFiveLeaves + split];
    if (length <= 0) continue;
    LeafPair side = 0;
    for (const Index leaf : clades.leaves_of(clades.clades[split]))
      side |= 1U << (std::ranges::find(leaves.order, leaf) - leaves.order.begin());
    if (std::popcount(side) > 2) side ^= (1U << kFiveLeaves) - 1;
    edges.push_back({vertex_of(side), length});
  }
  std::ranges::sort(edges, {}, &InnerEdge::vertex);
  return edges;
}

View::Place place_in_graph(std::span<const InnerEdge> edges, double lane, double turn) {
  constexpr double kLanes = 0.09;
  if (edges.size() < 2) {
    const auto [x, y] = edges.empty() ? View::Place{} : place_of_vertex(edges.front().vertex);
    const auto [dx, dy] = at_angle(lane, lane == 0 ? 0 : kLanes / 2 * std::sqrt(turn));
    return {x + dx, y + dy};
  }
  const double share = edges[1].length / (edges[0].length + edges[1].length);
  return place_on_edge(edges[0].vertex, edges[1].vertex,
                       std::isnan(share) ? 0.35 + 0.3 * turn : share, kLanes * lane);
}

class PetersenDrawing {
 public:
  explicit PetersenDrawing(const ColouredTrees& coloured)
      : coloured_(&coloured), leaves_(tiny_leaves(coloured.trees, coloured.metric.options.rooted)) {
    const TreeSet& trees = coloured.trees;
    for (std::size_t i = 0; i < trees.size(); ++i) {
      const std::vector<InnerEdge> edges = edges_of(trees[i]);
      total_ += trees.info(i).weight;
      if (edges.size() == 2) weights_[{edges[0].vertex, edges[1].vertex}] += trees.info(i).weight;
    }
    const auto is_letter = [](const std::string& name) { return name.size() == 1; };
    needs_key_ = !std::ranges::all_of(leaves_.names, is_letter);
  }

  Figure figure() && {
    figure_.series = {{.kind = Kind::kLine, .colour = Series::kGrey},
                      {.colour = Series::kInk, .opacity = 0.6},
                      // This one only makes room for the labels.
                      {.opacity = 0, .x = {needs_key_ ? -1.6 : -1, 1}, .y = {-0.9, 1}}};
    for (unsigned i = 0; i < kFiveLeaves; ++i) {
      add_edge(i, (i + 1) % kFiveLeaves, 0.5, 0.15);
      add_edge(i, i + kFiveLeaves, 0.6, -0.12);
      add_edge(i + kFiveLeaves, (i + 2) % kFiveLeaves + kFiveLeaves, 0.22, 0.12);
      add_label(at_angle(static_cast<double>(i) / kFiveLeaves, 1.12), name_of_pair(i));
      add_label(at_angle((i + 0.17) / kFiveLeaves, 0.58), name_of_pair(i + kFiveLeaves));
      if (needs_key_)
        add_label({-1.5, 1.1 - 0.1 * i}, fmt::format("{}: {}", letter(i), leaves_.names[i]));
    }
    for (unsigned vertex = 0; vertex < 2 * kFiveLeaves; ++vertex) {
      figure_.series[1].add(place_of_vertex(vertex)[0], place_of_vertex(vertex)[1]);
      figure_.series[1].sizes.push_back(5);
    }
    add_coloured_trees(figure_, *coloured_, [&](const Tree& tree, double lane, double turn) {
      return place_in_graph(edges_of(tree), lane, turn);
    });
    return std::move(figure_);
  }

 private:
  std::vector<InnerEdge> edges_of(const Tree& tree) const {
    return inner_edges(tree, leaves_, coloured_->metric.options.rooted);
  }

  char letter(unsigned leaf) const {
    return needs_key_ ? static_cast<char>('A' + leaf) : leaves_.names[leaf].front();
  }

  std::string name_of_pair(unsigned vertex) const {
    std::string name;
    for (unsigned leaf = 0; leaf < kFiveLeaves; ++leaf) {
      if ((pair_at(vertex) >> leaf & 1U) == 0) continue;
      // The leaves 1 and 2 must not read as twelve.
      if (!name.empty() && is_digit(name.back())) name += '+';
      name += letter(leaf);
    }
    return name;
  }

  /// A note is written above its point, by about so much at the size that figures are drawn.
  void add_label(View::Place middle, std::string text) {
    constexpr double kRise = 0.1;
    figure_.notes.push_back({middle[0], middle[1] - kRise, std::move(text), true});
  }

  /// Its label, which is its share of the trees, is so far along it and to its left.
  void add_edge(unsigned from, unsigned to, double along, double aside) {
    Series& lines = figure_.series.front();
    for (const unsigned end : {from, to})
      lines.add(place_of_vertex(end)[0], place_of_vertex(end)[1]);
    lines.add(kNA, kNA);
    const auto found = weights_.find({std::min(from, to), std::max(from, to)});
    if (found == weights_.end()) return;
    const double share = found->second / total_;
    add_label(place_on_edge(from, to, along, aside), share < 0.01 ? "<1%" : percent(share));
  }

  const ColouredTrees* coloured_;
  TinyLeaves leaves_;
  bool needs_key_ = false;
  /// Of the trees on each edge, and of all.
  std::map<std::pair<unsigned, unsigned>, double> weights_;
  double total_ = 0;
  Figure figure_{
      .name = "petersen",
      .title = "The 15 topologies of five leaves",
      .caption =
          "Each corner is a pair of sister leaves, and each line is the topology with the two "
          "pairs at its ends, labelled with its share of the trees. A tree lies nearer the pair "
          "with the longer branch, or about the middle if it has no lengths. One with a single "
          "inner branch is at a corner, and one with none is at the centre. Points are spread "
          "sideways only so that they can be seen.",
      .one_scale = true};
};

}  // namespace

Figure petersen_figure(const ColouredTrees& coloured) { return PetersenDrawing(coloured).figure(); }

}  // namespace treeatlas
