#include "structure/conflict_layout.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>

namespace treeatlas {
namespace {

/// For each node of the blocks, the sum of the leaves' `values` below it.
std::vector<Index> sums_below_blocks(const BlockTree& tree, std::vector<Index> values) {
  const std::size_t anchor = values.size() - 1;
  values.resize(tree.parent.size());
  for (std::size_t node = 0; node + 1 < values.size(); ++node) {
    if (node != anchor) values[tree.parent[node]] += values[node];
  }
  return values;
}

/// The node below the edge that cuts the whole outgroup off with the fewest other leaves or, if
/// there is no outgroup, that halves the leaves best. The latter makes each base the largest part.
Index edge_to_hang_from(const BlockTree& tree, const LeafNumbering& leaves,
                        std::span<const TaxonId> outgroup) {
  std::vector<Index> is_out(leaves.size());
  for (const TaxonId taxon : outgroup) {
    if (leaves.leaf_of[taxon] != kNone) is_out[leaves.leaf_of[taxon]] = 1;
  }
  const auto all_out = static_cast<Index>(std::ranges::count(is_out, 1U));
  const std::vector<Index> out = sums_below_blocks(tree, is_out);
  const std::vector<Index> size = sums_below_blocks(tree, std::vector<Index>(leaves.size(), 1));
  const auto cost = [&](Index node) {
    const Index other = leaves.size() - size[node];
    if (node == leaves.anchor()) return kNone;
    if (all_out == 0) return std::max(size[node], other);
    if (out[node] == all_out) return size[node];
    return out[node] == 0 ? other : leaves.size();
  };
  return std::ranges::min(all_indices(size.size()), {}, cost);
}

/// The tree of the blocks, with the same numbers for its nodes, hung from its final root.
struct HungBlocks {
  HungBlocks(const BlockTree& tree, const LeafNumbering& leaves, std::span<const TaxonId> outgroup)
      : parent(tree.parent), split(tree.lone_split), root(static_cast<Index>(parent.size() - 1)) {
    if (leaves.rooted) {
      parent[root] = kNone;
    } else {
      hang_from(edge_to_hang_from(tree, leaves, outgroup));
    }
    order_children(leaves.size());
  }

  void hang_from(Index edge) {
    root = static_cast<Index>(parent.size());
    Index carried = split[edge];
    Index previous = root;
    for (Index node = std::exchange(parent[edge], root); node != kNone;) {
      std::swap(carried, split[node]);
      const Index next = std::exchange(parent[node], previous);
      previous = std::exchange(node, next);
    }
    parent.push_back(kNone);
    split.push_back(kNone);
  }

  /// Smaller children come first, and equal ones by their first taxon's name.
  void order_children(Index leaves) {
    children.resize(parent.size());
    for (Index node = 0; node < parent.size(); ++node) {
      if (parent[node] != kNone) children[parent[node]].push_back(node);
    }
    std::vector<Index> downwards{root};
    for (std::size_t i = 0; i < downwards.size(); ++i)
      downwards.insert(downwards.end(), children[downwards[i]].begin(),
                       children[downwards[i]].end());
    size.assign(parent.size(), 0);
    std::vector<Index> least = all_indices(parent.size());
    for (std::size_t i = downwards.size(); i-- > 0;) {
      const Index node = downwards[i];
      if (node < leaves) size[node] = 1;
      for (const Index child : children[node]) {
        size[node] += size[child];
        least[node] = std::min(least[node], least[child]);
      }
      std::ranges::sort(children[node], {},
                        [&](Index child) { return std::pair(size[child], least[child]); });
    }
  }

  std::vector<Index> postorder() const {
    std::vector<Index> order;
    for (std::vector<Index> waiting{root}; !waiting.empty();) {
      const Index node = order.emplace_back(waiting.back());
      waiting.pop_back();
      waiting.insert(waiting.end(), children[node].begin(), children[node].end());
    }
    std::ranges::reverse(order);
    return order;
  }

  std::vector<Index> parent;
  /// The agreed split above each node, or `kNone`.
  std::vector<Index> split;
  Index root;
  std::vector<std::vector<Index>> children;
  std::vector<Index> size;
};

/// Sets the result's tree, nodes and taxa, and returns the place in it of each node of the blocks.
std::vector<Index> draw_agreed_tree(const HungBlocks& hung, const LeafNumbering& leaves,
                                    std::span<const CommonSplit> splits, Conflicts& result) {
  const std::vector<Index> order = hung.postorder();
  std::vector<Index> place(hung.parent.size(), kNone);
  for (Index i = 0; i < order.size(); ++i) place[order[i]] = i;
  std::vector<Node> nodes;
  for (const Index node : order) {
    const TaxonId taxon = node < leaves.size() ? leaves.taxa[node] : kNone;
    if (taxon != kNone) result.taxa.push_back(taxon);
    nodes.push_back({node == hung.root ? kNone : place[hung.parent[node]], taxon});
    result.nodes.push_back(
        {.first = static_cast<Index>(result.taxa.size()) - hung.size[node],
         .size = hung.size[node],
         .frequency = hung.split[node] == kNone ? kNA : splits[hung.split[node]].frequency,
         .is_unresolved = hung.children[node].size() > 2});
  }
  result.tree = Tree(std::move(nodes), leaves.rooted);
  return place;
}

/// Frequencies that differ only by rounding are equal for the purpose of ordering.
std::int64_t descending_frequency(double frequency) {
  return -std::llround(frequency / kFrequencyRounding);
}

/// The junction's splits as sets of the conflict's parts, from the side away from the base.
std::vector<ConflictSplit> splits_on_parts(const BlockTree::Junction& junction,
                                           const HungBlocks& hung,
                                           std::span<const CommonSplit> splits) {
  // A neighbour that the junction does not list is the part above it, which no split holds.
  const auto part_of = [&](Index node) {
    return static_cast<Index>(std::ranges::find(junction.parts, node) - junction.parts.begin());
  };
  std::vector<Index> listed;
  std::vector<bool> is_child(junction.parts.size() + 1);
  for (const Index child : hung.children[junction.node]) listed.push_back(part_of(child));
  for (const Index part : listed) is_child[part] = true;
  const auto base = static_cast<Index>(std::ranges::find(is_child, false) - is_child.begin());

  std::vector<ConflictSplit> result;
  for (std::size_t i = 0; i < junction.splits.size(); ++i) {
    const auto held = [&](Index part) {
      return part < junction.parts.size() && junction.holds[i][part];
    };
    ConflictSplit& split = result.emplace_back();
    split.frequency = splits[junction.splits[i]].frequency;
    for (const Index part : listed) split.holds.push_back(held(part) != held(base));
    split.holds.push_back(false);
  }
  return result;
}

/// Sorts the items by `key`, and returns each one's new position.
template <typename Item, typename Key>
std::vector<Index> sort_and_trace(std::vector<Item>& items, const Key& key) {
  std::vector<Index> order = all_indices(items.size());
  std::ranges::sort(order, {}, [&](Index i) { return key(items[i]); });
  std::vector<Index> moved_to(items.size());
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const Index i : order) {
    moved_to[i] = static_cast<Index>(sorted.size());
    sorted.push_back(std::move(items[i]));
  }
  items = std::move(sorted);
  return moved_to;
}

void put_commonest_first(Conflict& conflict) {
  const std::vector<Index> split_at = sort_and_trace(conflict.splits, [](const ConflictSplit& s) {
    return std::tuple<std::int64_t, const std::vector<bool>&>(descending_frequency(s.frequency),
                                                              s.holds);
  });
  for (Arrangement& arrangement : conflict.arrangements) {
    for (Index& split : arrangement.splits) split = split_at[split];
    std::ranges::sort(arrangement.splits);
  }
  const std::vector<Index> moved = sort_and_trace(conflict.arrangements, [](const Arrangement& a) {
    return std::tuple<std::int64_t, const std::vector<Index>&>(descending_frequency(a.frequency),
                                                               a.splits);
  });
  for (Index& arrangement : conflict.arrangement_of_tree) {
    if (arrangement != kNone) arrangement = moved[arrangement];
  }
}

}  // namespace

Conflicts lay_out_conflicts(CountedBlocks counted, const LeafNumbering& leaves,
                            std::span<const TaxonId> outgroup) {
  const std::span<const CommonSplit> splits = counted.census.splits;
  const HungBlocks hung(counted.tree, leaves, outgroup);
  Conflicts result{.rooted = leaves.rooted, .branches = leaves.size() - 3};
  result.agreed = static_cast<std::size_t>(
      std::ranges::count_if(counted.tree.lone_split, [](Index split) { return split != kNone; }));
  const std::vector<Index> place = draw_agreed_tree(hung, leaves, splits, result);
  const auto taxa = static_cast<Index>(result.taxa.size());

  for (std::size_t i = 0; i < counted.junctions.size(); ++i) {
    const BlockTree::Junction& junction = counted.tree.junctions[i];
    Conflict conflict{.trees = counted.junctions[i].trees,
                      .node = place[junction.node],
                      .splits = splits_on_parts(junction, hung, splits),
                      .arrangements = std::move(counted.junctions[i].arrangements),
                      .arrangement_of_tree = std::move(counted.junctions[i].arrangement_of_tree)};
    for (const Index split : junction.splits) {
      conflict.share +=
          split_variation(splits[split].frequency, splits[split].leaves.size(), leaves.size()) /
          counted.census.variation;
    }
    for (const Index child : hung.children[junction.node])
      conflict.parts.push_back({result.nodes[place[child]].first, hung.size[child]});
    AgreedNode& node = result.nodes[conflict.node];
    node.is_unresolved = false;
    conflict.parts.push_back({(node.first + node.size) % taxa, taxa - node.size});
    put_commonest_first(conflict);
    result.conflicts.push_back(std::move(conflict));
  }
  std::ranges::sort(result.conflicts, {}, [](const Conflict& conflict) {
    return std::pair(descending_frequency(conflict.share), conflict.node);
  });
  for (Index rank = 0; rank < result.conflicts.size(); ++rank)
    result.nodes[result.conflicts[rank].node].conflict = rank;
  return result;
}

}  // namespace treeatlas
