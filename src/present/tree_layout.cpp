#include "present/tree_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <queue>
#include <span>
#include <utility>

#include "present/axis_range.hpp"

namespace treeatlas {
namespace {

/// The children of each node from the top down, and the number of tips below it.
struct Ladder {
  std::vector<std::vector<Index>> children;
  std::vector<std::size_t> tips;

  explicit Ladder(std::span<const DrawnNode> nodes) : children(nodes.size()), tips(nodes.size()) {
    for (Index node = 0; node < nodes.size(); ++node) {
      std::ranges::stable_sort(children[node], {}, [&](Index child) { return tips[child]; });
      if (children[node].empty()) tips[node] = 1;
      if (nodes[node].parent == kNone) continue;
      children[nodes[node].parent].push_back(node);
      tips[nodes[node].parent] += tips[node];
    }
  }
};

void assign_fork_rows(std::vector<Index> children, double row, std::vector<NodePlace>& places) {
  std::ranges::sort(children, {}, [&](Index child) { return std::abs(places[child].row - row); });
  double above = row;
  double below = row;
  for (const Index child : children) {
    NodePlace& place = places[child];
    place.fork_row =
        place.is_on_lineage ? row : std::exchange(place.row < row ? above : below, place.row);
  }
}

void assign_rows(std::span<const DrawnNode> nodes, const Ladder& ladder, TreeLayout& layout) {
  std::vector<NodePlace>& places = layout.places;
  for (std::vector waiting{static_cast<Index>(nodes.size() - 1)}; !waiting.empty();) {
    const Index node = waiting.back();
    waiting.pop_back();
    const std::vector<Index>& children = ladder.children[node];
    places[node].is_shown = true;
    places[node].has_row = children.empty() || nodes[node].is_folded;
    if (places[node].has_row) {
      places[node].row = static_cast<double>(layout.rows++);
    } else {
      waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
  }
  for (Index node = 0; node < nodes.size(); ++node) {
    if (!places[node].is_shown || places[node].has_row) continue;
    const std::vector<Index>& children = ladder.children[node];
    const auto ancestor = std::ranges::find_if(children, [&](Index child) {
      return nodes[child].is_sampled_ancestor && !(nodes[child].length > 0);
    });
    if (ancestor != children.end() && children.size() > 1) places[*ancestor].is_on_lineage = true;
    AxisRange rows;
    for (const Index child : children) {
      if (!places[child].is_on_lineage) rows.include(places[child].row);
    }
    places[node].row = std::midpoint(rows.low, rows.high);
    assign_fork_rows(children, places[node].row, places);
  }
}

void assign_steps(std::span<const DrawnNode> nodes, std::vector<NodePlace>& places) {
  std::vector<double> steps(nodes.size());
  for (std::size_t node = 0; node + 1 < nodes.size(); ++node) {
    if (!places[node].is_shown) continue;
    if (nodes[node].is_folded) steps[node] = 1;
    steps[nodes[node].parent] = std::max(steps[nodes[node].parent], steps[node] + 1);
  }
  for (std::size_t node = 0; node < nodes.size(); ++node)
    places[node].depth = steps.back() - steps[node];
}

/// The category that most of some tips have, and how many have another.
struct Majority {
  double category = kNA;
  std::size_t others = 0;
};

std::vector<Majority> majorities(const TreeDrawing& drawing, const Ladder& ladder) {
  const std::vector<std::vector<double>> counts = count_tips(drawing);
  std::vector<Majority> found(counts.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto most = std::ranges::max_element(counts[i]);
    if (most == counts[i].end() || *most == 0) continue;
    found[i] = {static_cast<double>(most - counts[i].begin()),
                ladder.tips[i] - static_cast<std::size_t>(*most)};
  }
  return found;
}

/// "Chicken (34 taxa)", or "Ash and 33 more" if the tips have no colours.
void name_folded_clade(TreeDrawing& drawing, const Ladder& ladder, Index clade,
                       const Majority& majority) {
  DrawnNode& node = drawing.nodes[clade];

  if (!node.label.empty()) return;
  const std::size_t tips = ladder.tips[clade];
  if (std::isnan(majority.category)) {
    Index first = clade;
    while (!ladder.children[first].empty()) first = ladder.children[first].front();
    node.label = fmt::format("{} and {} more", drawing.nodes[first].label, tips - 1);
    return;
  }
  const std::string& name = key_of_tips(drawing).names[static_cast<std::size_t>(majority.category)];
  node.label = majority.others == 0
                   ? fmt::format("{} ({} taxa)", name, tips)
                   : fmt::format("{} ({} of {} taxa)", name, tips - majority.others, tips);
}

}  // namespace

std::vector<DrawnNode> drawn_nodes(const Tree& tree, const Taxa& taxa) {
  std::vector<DrawnNode> drawn;
  for (const Node& node : tree.nodes())
    drawn.push_back({node.parent, node.length, node.is_leaf() ? taxa.name(node.taxon) : ""});
  return drawn;
}

std::vector<std::vector<double>> count_tips(const TreeDrawing& drawing) {
  const ColourKey& key = key_of_tips(drawing);
  std::vector counts(drawing.nodes.size(), std::vector<double>(key.names.size()));
  std::vector<bool> has_children(counts.size());
  for (std::size_t i = 0; i < counts.size() && !key.names.empty(); ++i) {
    const DrawnNode& node = drawing.nodes[i];
    const double own = &key == &drawing.tips ? node.tip_colour : node.branch_colour;
    if (!has_children[i] && !std::isnan(own)) counts[i][static_cast<std::size_t>(own)] = 1;
    if (node.parent == kNone) continue;
    has_children[node.parent] = true;
    std::ranges::transform(counts[i], counts[node.parent], counts[node.parent].begin(),
                           std::plus());
  }
  return counts;
}

void fold_to_rows(TreeDrawing& drawing, std::size_t rows) {
  const Ladder ladder(drawing.nodes);
  const std::vector<Majority> majority = majorities(drawing, ladder);
  // A cherry of two colours must not outrank a large clade that has a few strays, so sizes count
  // too.
  constexpr std::size_t kWeightOfOtherColour = 5;
  std::priority_queue<std::pair<std::size_t, Index>> closed;
  const auto root = static_cast<Index>(drawing.nodes.size() - 1);
  closed.emplace(0, root);
  for (std::size_t used = 1; !closed.empty();) {
    const Index node = closed.top().second;
    closed.pop();
    const std::vector<Index>& children = ladder.children[node];
    if (children.empty()) continue;
    if (node != root && used + children.size() - 1 > rows) {
      drawing.nodes[node].is_folded = true;
      name_folded_clade(drawing, ladder, node, majority[node]);
      continue;
    }
    used += children.size() - 1;
    for (const Index child : children)
      closed.emplace(ladder.tips[child] + kWeightOfOtherColour * majority[child].others, child);
  }
}

TreeLayout lay_out(const TreeDrawing& drawing) {
  const std::span<const DrawnNode> nodes = drawing.nodes;
  const std::span<const DrawnNode> branches = nodes.first(nodes.size() - 1);
  const bool has_lengths =
      std::ranges::all_of(branches, [](const DrawnNode& n) { return std::isfinite(n.length); }) &&
      std::ranges::any_of(branches, [](const DrawnNode& n) { return n.length > 0; });
  const Ladder ladder(nodes);
  TreeLayout layout{has_lengths ? drawing.scale : TreeDrawing::Scale::kCladogram};
  std::vector<NodePlace>& places = layout.places;
  places.assign(nodes.size(), {.is_shown = false});
  assign_rows(nodes, ladder, layout);
  if (layout.scale == TreeDrawing::Scale::kCladogram) {
    assign_steps(nodes, places);
  } else {
    for (std::size_t node = branches.size(); node-- > 0;)
      places[node].depth = places[nodes[node].parent].depth + std::max(0.0, nodes[node].length);
  }
  for (std::size_t node = 0; node < branches.size(); ++node) {
    NodePlace& place = places[node];
    NodePlace& parent = places[nodes[node].parent];
    if (place.is_on_lineage) place.depth = parent.depth;
    place.reach = std::max(place.reach, place.depth);
    parent.reach = std::max(parent.reach, place.reach);
  }
  return layout;
}

}  // namespace treeatlas
