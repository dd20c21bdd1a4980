#include "metrics/thinned_tree.hpp"

namespace treeatlas {
namespace {

using Count = EdgeSums::Count;

/// Adds a node with `v` leaves, of which the other arguments are as `EdgeSums` names them.
void add_node(EdgeSums& sums, Count v, Count m, Count h, Count g, Count c) {
  sums.h += h;
  sums.hh += h * h;
  sums.hm += h * m;
  sums.hv += h * v;
  sums.hg += h * g;
  sums.h_rest += h * (c + 2 * m * (m - v));
  sums.g += g;
  sums.c += c;
  sums.mg += m * g;
  sums.mc += m * c;
}

void add_edge(EdgeSums& sums, const EdgeSums& more) {
  sums.h += more.h;
  sums.hh += more.hh;
  sums.hm += more.hm;
  sums.hv += more.hv;
  sums.hg += more.hg;
  sums.h_rest += more.h_rest;
  sums.g += more.g;
  sums.c += more.c;
  sums.mg += more.mg;
  sums.mc += more.mc;
}

}  // namespace

std::span<ThinnedNode> TreeThinner::room_for_whole(std::size_t nodes) {
  if (nodes_.size() < nodes) nodes_.resize(nodes);
  if (subtrees_.size() < nodes) subtrees_.resize(nodes);
  return std::span(nodes_).first(nodes);
}

ThinnedTree TreeThinner::without_heavy(const ThinnedTree& tree) {
  for (ThinnedNode& node : std::span(nodes_).subspan(tree.begin, tree.end - tree.begin)) {
    node.heavy = 0;
    node.half_heavy = 0;
    node.edge = {.g = node.top_size - node.size};
  }
  return {tree.begin, tree.end, tree.low, tree.high};
}

ThinnedTree TreeThinner::thin(const ThinnedTree& tree, Index low, Index high) {
  if (low == tree.low && high == tree.high) return tree;
  const std::size_t room = tree.end + 2 * std::size_t{high - low};
  if (nodes_.size() < room) nodes_.resize(room);
  ThinnedNode* out = nodes_.data() + tree.end;
  Subtree* top = subtrees_.data();
  Count elsewhere = tree.mc_elsewhere;
  for (const ThinnedNode& node : nodes_of(tree)) {
    const bool is_tip = node.children == 0;
    Index newly_heavy = is_tip && node.rank < low ? node.size : 0;
    Count heavy_aside = node.heavy + newly_heavy;
    Count half_heavy_aside = node.half_heavy;
    Count heavy = heavy_aside;
    Count half_heavy = half_heavy_aside;
    Index kept = 0;
    Index kept_size = 0;
    top -= node.children;
    for (const Subtree& child : std::span(top, node.children)) {
      const Count paths = Count{child.heavy} * (child.size - child.heavy);
      const Count is_aside = 1 - child.is_kept;
      newly_heavy += child.newly_heavy;
      heavy += child.heavy;
      half_heavy += paths;
      heavy_aside += is_aside * child.heavy;
      half_heavy_aside += is_aside * paths;
      kept += child.is_kept;
      kept_size += child.is_kept * child.size;
    }
    const Count turning = heavy * (node.size - heavy) - half_heavy;
    EdgeSums edge = node.edge;
    edge.mark(newly_heavy);
    const bool stays = is_tip ? node.rank - low < high - low : kept > 1;
    if (stays) {
      *out++ = {node.node,        node.size,     kept,
                node.rank,        node.top_size, static_cast<Index>(heavy_aside),
                half_heavy_aside, edge};
    } else if (kept == 1) {
      // Its one kept child was the last node written, whose edge now runs through this one.
      add_node(edge, node.size, heavy, heavy_aside, node.size - kept_size - 2 * heavy_aside,
               turning);
      add_edge(out[-1].edge, edge);
      out[-1].top_size = node.top_size;
    } else {
      elsewhere += heavy * turning + edge.mc;
    }
    *top++ = {stays || kept == 1 ? 1U : 0U, node.top_size, static_cast<Index>(heavy + node.edge.h),
              newly_heavy};
  }
  return {tree.end, static_cast<std::size_t>(out - nodes_.data()), low, high, elsewhere};
}

}  // namespace treeatlas
