#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "commands/rogues/rogues.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// A consensus with more nodes is drawn only as far as the rogues go, and with this many at most.
constexpr std::size_t kMostNodesDrawn = 130;
/// The width of the point for a place that a rogue takes in every tree.
constexpr double kWidestRoguePoint = 30;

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

/// A cladogram with its tips at x = 0 and a row to each unit of y. The children of a node that are
/// not drawn share one row.
class RogueCladogram {
 public:
  RogueCladogram(const Tree& tree, std::vector<bool> is_drawn, std::span<const std::string> names,
                 Figure& figure)
      : nodes_(tree.nodes()),
        is_drawn_(std::move(is_drawn)),
        points_(nodes_.size()),
        hidden_rows_(nodes_.size()),
        figure_(&figure) {
    const std::vector<Index> sizes = clade_sizes(tree);
    std::vector<std::vector<Index>> children(nodes_.size());
    for (Index node = 0; node < tree.root(); ++node) children[nodes_[node].parent].push_back(node);
    for (Index node = 0; node < nodes_.size(); ++node) {
      if (!is_drawn_[node]) continue;
      std::vector<Point> ends;
      std::vector<Index> hidden;
      Index hidden_taxa = 0;
      for (const Index child : children[node]) {
        is_drawn_[child] ? ends.push_back(points_[child]) : hidden.push_back(child);
        hidden_taxa += is_drawn_[child] ? 0 : sizes[child];
      }
      if (!ends.empty() && !hidden.empty()) {
        ends.push_back(add_row(hidden.size() == 1
                                   ? names[hidden[0]]
                                   : counted(hidden_taxa, "other taxon", "other taxa")));
      }
      points_[node] = ends.empty() ? add_row(names[node]) : join(ends);
      hidden_rows_[node] = ends.empty() ? points_[node] : ends.back();
    }
    if (tree.is_rooted()) add_line(points_.back(), {points_.back().x - 1, points_.back().y});
    figure.series.push_back(std::move(lines_));
  }

  /// One rogue's points. Those of several are set apart along each edge, by `along` from 0 to 1.
  Series marks(std::span<const RoguePlace> places, double along) const {
    std::vector<double> on_edge(nodes_.size());
    std::vector<double> on_node(nodes_.size());
    std::vector<double> hidden(nodes_.size());
    for (const RoguePlace& place : places) {
      Index node = place.node;
      while (!is_drawn_[node]) node = nodes_[node].parent;
      std::vector<double>& shares = place.on_edge ? on_edge : on_node;
      (node == place.node ? shares : hidden)[node] += place.share;
    }
    Series series{.opacity = 0.7};
    const auto mark = [&](double x, double y, double share) {
      if (share == 0) return;
      series.add(x, y);
      series.sizes.push_back(kWidestRoguePoint * std::sqrt(share));
      series.labels.push_back(percent(share) + " of the trees");
    };
    for (Index node = 0; node < nodes_.size(); ++node) {
      const Point at = points_[node];
      const double above = nodes_[node].parent == kNone ? at.x - 1 : points_[nodes_[node].parent].x;
      mark(std::lerp(above, at.x, along), at.y, on_edge[node]);
      mark(at.x, at.y + along - 0.5, on_node[node]);
      mark(hidden_rows_[node].x, hidden_rows_[node].y + along - 0.5, hidden[node]);
    }
    return series;
  }

 private:
  struct Point {
    double x = 0;
    double y = 0;
  };

  Point add_row(const std::string& label) {
    const double y = -static_cast<double>(figure_->rows++);
    figure_->notes.push_back({0, y, label});
    return {0, y};
  }

  void add_line(Point from, Point to) {
    lines_.add(from.x, from.y);
    lines_.add(to.x, to.y);
    lines_.add(kNA, kNA);
  }

  Point join(std::span<const Point> ends) {
    const double x = std::ranges::min(ends, {}, &Point::x).x - 1;
    for (const Point end : ends) add_line({x, end.y}, end);
    add_line({x, ends.front().y}, {x, ends.back().y});
    return {x, (ends.front().y + ends.back().y) / 2};
  }

  std::span<const Node> nodes_;
  std::vector<bool> is_drawn_;
  std::vector<Point> points_;
  /// For each node, the tip of the row that holds whatever children of it are not drawn.
  std::vector<Point> hidden_rows_;
  Figure* figure_;
  Series lines_{.kind = Series::Kind::kLine, .colour = Series::kGrey};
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
  const RogueCladogram cladogram(tree, nodes_to_draw(tree, places), consensus_clade_names(result),
                                 figure);
  for (std::size_t i = 0; i < places.size(); ++i) {
    Series marks = cladogram.marks(
        places[i], static_cast<double>(i + 1) / static_cast<double>(places.size() + 1));
    marks.name = names[i];
    marks.colour = static_cast<int>(i + 1);
    figure.series.push_back(std::move(marks));
  }
  return figure;
}

}  // namespace treeatlas
