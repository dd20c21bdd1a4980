#include "metrics/quartet_crossings.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <ranges>
#include <utility>

namespace treeatlas {
namespace {

/// Most heavy paths are short and most nodes binary, so these seldom allocate.
using FewIndices = boost::container::small_vector<Index, 16>;

std::span<const Index> children_of(const Clades& tree, Index node) {
  return tree.children_of(tree.clades[node - tree.leaf_count()]);
}

std::uint64_t leaves_in(const Clades& tree, Index node) {
  return node < tree.leaf_count() ? 1 : tree.clades[node - tree.leaf_count()].size();
}

/// The ordered pairs of paths that cross at an inner node of one tree.
std::uint64_t own_crossings(const Clades& tree, Index node) {
  const std::uint64_t size = leaves_in(tree, node);
  std::uint64_t twice_turning = size * size;
  for (const Index child : children_of(tree, node))
    twice_turning -= leaves_in(tree, child) * leaves_in(tree, child);
  return twice_turning / 2 * (twice_turning / 2 + 2 * size * (tree.leaf_count() - size));
}

}  // namespace

double QuartetCrossings::distance(const Clades& first, const Clades& second) {
  if (first.split_count() + second.split_count() == 0) return 0;
  first_ = &first;
  second_ = &second;
  const Index leaves = first.leaf_count();
  in_second_.assign(leaves + first.clades.size(), kNone);
  in_first_.assign(leaves + second.clades.size(), kNone);
  const auto pair_up = [&](Index u, Index v) {
    in_second_[u] = v;
    in_first_[v] = u;
  };
  for (Index leaf = 0; leaf < leaves; ++leaf) pair_up(leaf, leaf);
  const std::span<const Index> equal = matcher_.match(first, second);
  for (Index split = 0; split < equal.size(); ++split) {
    if (equal[split] != kNone) pair_up(leaves + equal[split], leaves + split);
  }
  pair_up(leaves + first.split_count(), leaves + second.split_count());
  places_.resize(in_second_.size());
  within_.resize(in_first_.size());

  Count in_one_only = 0;
  for (Index u = leaves; u < in_second_.size(); ++u) {
    const Index v = in_second_[u];
    if (v == kNone) continue;
    const auto is_only_in_first = [&](Index child) { return in_second_[child] == kNone; };
    const auto is_only_in_second = [&](Index child) { return in_first_[child] == kNone; };
    if (std::ranges::any_of(children_of(first, u), is_only_in_first) ||
        std::ranges::any_of(children_of(second, v), is_only_in_second))
      in_one_only += region(u, v);
  }
  return static_cast<double>(in_one_only) / 4;
}

QuartetCrossings::Count QuartetCrossings::region(Index first_top, Index second_top) {
  const Count in_first = rank_tips(first_top);
  const Count in_second = copy_second(second_top);
  const ThinnedTree whole{.end = pending_.size(), .high = places_[first_top].tips};
  return in_first + in_second - 2 * along_heavy_path(first_top, whole);
}

/// Ranks each node's heavy child first and its tips last. Returns the region's own crossings.
QuartetCrossings::Count QuartetCrossings::rank_tips(Index top) {
  Count crossings = 0;
  pending_.assign(1, top);
  for (std::size_t i = 0; i < pending_.size(); ++i) {
    crossings += own_crossings(*first_, pending_[i]);
    for (const Index child : children_of(*first_, pending_[i])) {
      places_[child] = {.tips = 1};
      if (in_second_[child] == kNone) pending_.push_back(child);
    }
  }
  const auto tips_of = [&](Index node) { return places_[node].tips; };
  for (const Index node : std::views::reverse(pending_)) {
    const std::span<const Index> children = children_of(*first_, node);
    places_[node] = {.heavy = std::ranges::max(children, {}, tips_of)};
    for (const Index child : children) places_[node].tips += tips_of(child);
  }
  for (const Index node : pending_) {
    const auto [rank, tips, heavy] = places_[node];
    places_[heavy].rank = rank;
    Index next = rank + tips_of(heavy);
    Index last = rank + tips;
    for (const Index child : children_of(*first_, node)) {
      if (child == heavy) continue;
      places_[child].rank =
          tips_of(child) == 1 ? --last : std::exchange(next, next + tips_of(child));
    }
  }
  return crossings;
}

/// Gives the region to the thinner, leaves its nodes in `pending_`, and returns its own crossings.
QuartetCrossings::Count QuartetCrossings::copy_second(Index top) {
  const auto is_tip = [&](Index node) { return node != top && in_first_[node] != kNone; };
  pending_.clear();
  for (unvisited_.assign(1, top); !unvisited_.empty();) {
    const Index node = pending_.emplace_back(unvisited_.back());
    unvisited_.pop_back();
    if (is_tip(node)) continue;
    for (const Index child : children_of(*second_, node)) unvisited_.push_back(child);
  }
  Count crossings = 0;
  auto out = thinner_.room_for_whole(pending_.size()).begin();
  for (const Index node : std::views::reverse(pending_)) {
    const auto size = static_cast<Index>(leaves_in(*second_, node));
    ThinnedNode& copy = *out++ = {.node = node, .size = size, .top_size = size};
    if (is_tip(node)) {
      copy.rank = places_[in_first_[node]].rank;
    } else {
      copy.children = static_cast<Index>(children_of(*second_, node).size());
      crossings += own_crossings(*second_, node);
    }
  }
  return crossings;
}

/// The crossings in both trees at `top` and below it. The tree has its tips, and none is heavy.
QuartetCrossings::Count QuartetCrossings::along_heavy_path(Index top, const ThinnedTree& tree) {
  FewIndices path;
  FewIndices bounds;
  for (Index node = top; node != kNone; node = places_[node].heavy) {
    path.push_back(node);
    bounds.push_back(tree.low + places_[node].tips);
  }
  std::ranges::reverse(path);
  std::ranges::reverse(bounds);
  Count crossings = 0;
  thinner_.divide(
      tree, {bounds.data(), bounds.size()},
      [&](std::size_t i, const ThinnedTree& light) { crossings += at_node(path[i + 1], light); });
  return crossings;
}

/// The same at one node and in its light children, whose tips the tree has.
QuartetCrossings::Count QuartetCrossings::at_node(Index node, const ThinnedTree& tree) {
  FewIndices inner;
  FewIndices ends{tree.low};
  for (const Index child : children_of(*first_, node)) {
    if (child == places_[node].heavy || places_[child].tips == 1) continue;
    inner.push_back(child);
    ends.push_back(ends.back() + places_[child].tips);
  }
  const std::span<const Index> bounds(ends.data(), ends.size());
  thinner_.divide(tree, bounds,
                  [&](std::size_t i, const ThinnedTree& own) { note_paths_within(inner[i], own); });
  Count crossings = crossings_with(node, tree);
  thinner_.divide(tree, bounds, [&](std::size_t i, const ThinnedTree& own) {
    crossings += along_heavy_path(inner[i], thinner_.without_heavy(own));
  });
  return crossings;
}

/// Fills `within_` for one light child, whose tips the tree has.
void QuartetCrossings::note_paths_within(Index child, const ThinnedTree& tree) {
  const Count size = leaves_in(*first_, child);
  below_.clear();
  for (const ThinnedNode& v : thinner_.nodes_of(tree)) {
    Count light = v.children == 0 ? v.size : 0;
    Count paths = light * (size - light);
    for (Index i = 0; i < v.children; ++i, below_.pop_back()) {
      paths += light * below_.back().light;
      light += below_.back().light;
    }
    within_[v.node] += paths;
    below_.push_back({.light = light});
  }
}

/// Sums the terms of one node u with every node v. The tree has the tips of u's light children.
QuartetCrossings::Count QuartetCrossings::crossings_with(Index node, const ThinnedTree& tree) {
  const Count all = first_->leaf_count();
  const Count u = leaves_in(*first_, node);
  const Count u_light = u - leaves_in(*first_, places_[node].heavy);
  Count sum = 2 * u_light * tree.mc_elsewhere;
  below_.clear();
  for (const ThinnedNode& v : thinner_.nodes_of(tree)) {
    const Count within = std::exchange(within_[v.node], 0);
    const bool is_tip = v.children == 0;
    Below own{v.heavy, is_tip ? v.size : 0, is_tip ? within : -2 * within, v.top_size};
    Count a = -within;
    Count one_end_in_u = v.half_heavy;
    for (Index i = 0; i < v.children; ++i, below_.pop_back()) {
      const Below& child = below_.back();
      a += child.light * (own.heavy + own.light) + child.heavy * own.light;
      one_end_in_u += (child.heavy + child.light) * (child.size - child.heavy - child.light);
      own = {own.heavy + child.heavy, own.light + child.light, own.leaving + child.leaving,
             own.size};
    }
    // At v and along its edge, B is `slope` m + `offset`, where m leaves are in both u and v.
    const Count slope = u_light - 2 * own.light;
    const Count offset = own.light * (u - own.light - slope) - own.leaving;
    if (!is_tip) {
      const Count m = own.heavy + own.light;
      const Count b = slope * m + offset;
      const Count c = m * (v.size - m) - one_end_in_u;
      const Count e = m * (all - u - v.size + m) + (u - m) * (v.size - m);
      sum += a * (a + 2 * (b + c + e)) + 2 * b * c;
    }
    // Along the edge A is h times the light leaves.
    EdgeSums edge = v.edge;
    edge.mark(own.light);
    const Count h_bce =
        (slope + all - 2 * u) * edge.hm + offset * edge.h + u * edge.hv + edge.h_rest;
    sum += own.light * (own.light * edge.hh + 2 * h_bce) + 2 * (slope * edge.mc + offset * edge.c);
    own.heavy += edge.h;
    below_.push_back(own);
  }
  return sum;
}

}  // namespace treeatlas
