#include "tree/clades.hpp"

#include <algorithm>
#include <utility>

namespace treeatlas {

void Clades::find_positions(std::vector<Index>& positions) const {
  positions.resize(order.size());
  for (Index i = 0; i < order.size(); ++i) positions[order[i]] = i;
}

/// Makes the pending nodes from `first` on the children of one clade. A lone node only gains the
/// length, which is how edges merge.
void CladeBuilder::join(std::size_t first, Index parent, double length, Clades& out) {
  if (first == pending_.size()) return;
  Pending& joined = pending_[first];
  joined.parent = parent;
  if (first + 1 == pending_.size()) {
    if (options_.with_lengths) out.lengths[joined.node] += length;
    return;
  }
  const auto first_child = static_cast<Index>(out.children.size());
  for (std::size_t i = first; i < pending_.size(); ++i) out.children.push_back(pending_[i].node);
  joined.node = leaves_ + static_cast<Index>(out.clades.size());
  out.clades.push_back({joined.begin, static_cast<Index>(out.order.size()), first_child,
                        static_cast<Index>(out.children.size())});
  if (options_.with_lengths) out.lengths.push_back(length);
  pending_.resize(first + 1);
}

/// Adds the whole subtrees that make up nodes [begin, end).
void CladeBuilder::climb(std::span<const Node> nodes, Index begin, Index end,
                         std::span<const Index> leaf_of, Clades& out) {
  for (Index i = begin; i < end; ++i) {
    const Node& node = nodes[i];
    if (!node.is_leaf()) {
      std::size_t first = pending_.size();
      while (first > 0 && pending_[first - 1].parent == i) --first;
      join(first, node.parent, node.length, out);
    } else if (const Index leaf = leaf_of[node.taxon]; leaf != kNone) {
      pending_.push_back({leaf, node.parent, static_cast<Index>(out.order.size())});
      out.order.push_back(leaf);
      if (options_.with_lengths) out.lengths[leaf] = node.length;
    }
  }
}

/// Walks from the old root down to the anchor. Each node on the way adopts the one before it.
void CladeBuilder::hang_from(Index anchor, std::span<const Node> nodes,
                             std::span<const Index> leaf_of, Clades& out) {
  spine_.clear();
  Index first = anchor;
  for (Index node = anchor; node != kNone; node = nodes[node].parent) {
    while (first > 0 && nodes[first - 1].parent <= node) --first;
    spine_.push_back({node, first});
  }
  for (std::size_t i = spine_.size() - 1; i > 0; --i) {
    const SpineNode below = spine_[i - 1];
    climb(nodes, spine_[i].first, below.first, leaf_of, out);
    climb(nodes, below.node + 1, spine_[i].node, leaf_of, out);
    join(0, kNone, nodes[below.node].length, out);
  }
}

void CladeBuilder::build(const Tree& tree, std::span<const Index> leaf_of, Index kept,
                         Clades& out) {
  const std::span<const Node> nodes = tree.nodes();
  leaves_ = kept + (options_.rooted ? 1 : 0);
  const Index anchor = leaves_ - 1;
  pending_.clear();
  out.order.clear();
  out.order.reserve(leaves_);
  out.clades.clear();
  out.clades.reserve(leaves_);
  out.children.clear();
  out.children.reserve(2 * std::size_t{leaves_});
  out.lengths.assign(options_.with_lengths ? leaves_ : 0, 0);

  if (options_.rooted) {
    climb(nodes, 0, tree.root() + 1, leaf_of, out);
  } else {
    const auto found = std::ranges::find_if(
        nodes, [&](const Node& node) { return node.is_leaf() && leaf_of[node.taxon] == anchor; });
    hang_from(static_cast<Index>(found - nodes.begin()), nodes, leaf_of, out);
  }
  out.order.push_back(anchor);

  // The edge above the top node is the anchor's own. In a rooted tree it is the stem, which
  // does not count.
  if (options_.with_lengths && !pending_.empty()) {
    const double top = std::exchange(out.lengths[pending_.front().node], 0);
    if (!options_.rooted) out.lengths[anchor] = top;
    if (!out.clades.empty()) out.lengths.pop_back();
  }
}

namespace {

std::vector<Index> number_leaves(const Tree& tree) {
  const std::vector<TaxonId> taxa = tree.taxa();
  std::vector<Index> leaf_of(taxa.back() + 1, kNone);
  for (Index leaf = 0; leaf < taxa.size(); ++leaf) leaf_of[taxa[leaf]] = leaf;
  return leaf_of;
}

}  // namespace

Clades clades_of(const Tree& tree, CladeOptions options) {
  Clades clades;
  CladeBuilder(options).build(tree, number_leaves(tree), static_cast<Index>(tree.leaf_count()),
                              clades);
  return clades;
}

std::vector<Clades> clades_of(const TreeSet& trees, CladeOptions options, const Context& context) {
  constexpr std::size_t kTreesPerTask = 32;
  std::vector<Clades> clades(trees.size());
  if (trees.size() == 0) return clades;
  const std::vector<Index> leaf_of = number_leaves(trees[0]);
  const auto kept = static_cast<Index>(trees[0].leaf_count());
  parallel_blocks(context, trees.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    CladeBuilder builder(options);
    for (std::size_t i = begin; i < end; ++i) builder.build(trees[i], leaf_of, kept, clades[i]);
  });
  return clades;
}

std::span<const Index> SplitMatcher::match(const Clades& a, const Clades& b) {
  // Each clade of `a` is filed under its first position or, if a larger one starts there too,
  // under its last. No two meet: a first child is never a last child.
  const Index leaves = a.leaf_count();
  by_begin_.assign(leaves, kNone);
  by_end_.assign(leaves, kNone);
  for (Index i = 0; i < a.split_count(); ++i) {
    const Index displaced = std::exchange(by_begin_[a.clades[i].begin], i);
    if (displaced != kNone) by_end_[a.clades[displaced].end - 1] = displaced;
  }
  a.find_positions(low_);
  high_ = low_;
  matches_.assign(b.split_count(), kNone);
  for (Index i = 0; i < b.split_count(); ++i) {
    Index low = kNone;
    Index high = 0;
    for (const Index child : b.children_of(b.clades[i])) {
      low = std::min(low, low_[child]);
      high = std::max(high, high_[child]);
    }
    low_.push_back(low);
    high_.push_back(high);
    if (high - low + 1 != b.clades[i].size()) continue;
    for (const Index found : {by_begin_[low], by_end_[high]}) {
      if (found != kNone && a.clades[found].begin == low && a.clades[found].end == high + 1) {
        matches_[i] = found;
      }
    }
  }
  return matches_;
}

}  // namespace treeatlas
