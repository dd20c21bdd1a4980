#include "tree/place_taxa.hpp"

#include <algorithm>
#include <functional>
#include <limits>

namespace treeatlas {
namespace {

double between(const Matrix& lower, Index a, Index b) {
  return lower(std::max(a, b), std::min(a, b));
}

/// From the commonest down, each row that meets all those before it often enough for a mean.
std::vector<Index> rows_that_meet(const TreeSet& trees, const TaxonRows& rows,
                                  const PathSums& paths) {
  constexpr double kEnoughTrees = 10;
  double weight = 0;
  for (std::size_t i = 0; i < trees.size(); ++i) weight += trees.info(i).weight;
  const double enough = std::min(kEnoughTrees * weight / static_cast<double>(trees.size()),
                                 std::ranges::max(paths.weights.values()) / 2);
  const std::vector<std::size_t> counts = pick(trees.taxon_counts(), rows.taxa());
  std::vector<Index> order = all_indices(counts.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index row) { return counts[row]; });
  std::vector<Index> kept;
  for (const Index row : order) {
    if (std::ranges::all_of(
            kept, [&](Index other) { return between(paths.weights, row, other) >= enough; }))
      kept.push_back(row);
  }
  std::ranges::sort(kept);
  return kept;
}

/// The backbone's taxa, joined by their mean path lengths.
Tree backbone_of(std::vector<Index> kept, const TaxonRows& rows, const PathSums& paths,
                 const Context& context) {
  std::vector<TaxonId> taxa = pick(rows.taxa(), kept);
  if (taxa.size() == 1) return {{Node{kNone, taxa[0]}}, rows.rooted()};
  if (rows.rooted()) kept.push_back(static_cast<Index>(rows.taxa().size()));
  PathSums own(kept.size());
  for (Index i = 0; i < kept.size(); ++i) {
    for (Index j = 0; j < i; ++j) {
      own.weights(i, j) = paths.weights(kept[i], kept[j]);
      own.sums(i, j) = paths.sums(kept[i], kept[j]);
    }
  }
  taxa.push_back(kNone);
  return relabelled(own.joined(rows.rooted(), context), taxa);
}

/// For the edge above each node, the weight of the trees' splits that the `taxon` would break by
/// joining there. A group that a tree holds together, apart from the taxon, is broken by every edge
/// inside it.
std::vector<double> broken_splits(const Tree& tree, TaxonId taxon, const TreeSet& trees,
                                  std::span<const Index> having, bool rooted) {
  using Group = RestrictedSplits::Group;
  constexpr std::size_t kMostTrees = 200;
  const std::span<const Node> nodes = tree.nodes();
  std::vector<TaxonId> taxa = tree.taxa();
  taxa.push_back(taxon);
  RestrictedSplits splits(taxa, rooted);
  std::vector<Group> groups;
  // The cost of the edges below a node, and of those that are neither below it nor its own.
  std::vector<double> inside(nodes.size());
  std::vector<double> outside(nodes.size());
  const std::size_t count = std::min(kMostTrees, having.size());
  for (std::size_t k = 0; k < count; ++k) {
    const Index own = having[k * having.size() / count];
    splits.assign(trees[own]);
    splits.find_groups(tree, groups);
    const Group rest = splits.all() - Group{Fingerprint::of_leaf(taxon), 1};
    // Edges in a row may part the tree's taxa alike, and only the one at a fork counts.
    std::vector<Index> largest(nodes.size());
    std::vector<Index> second(nodes.size());
    for (Index i = 0; i < tree.root(); ++i) {
      const Index parent = nodes[i].parent;
      second[parent] = std::max(second[parent], std::min(largest[parent], groups[i].size));
      largest[parent] = std::max(largest[parent], groups[i].size);
    }
    for (Index i = 0; i < nodes.size(); ++i) {
      if (groups[i].size == 0 || groups[i].size == rest.size) continue;
      if (second[i] > 0 && splits.has(groups[i])) inside[i] += trees.info(own).weight;
      if (i == tree.root()) break;
      const Group above = rest - groups[i];
      const Index siblings = groups[nodes[i].parent].size - groups[i].size;
      const Index one_way = groups[i].size == largest[nodes[i].parent] ? second[nodes[i].parent]
                                                                       : largest[nodes[i].parent];
      const bool forks = siblings > 0 && one_way < above.size;
      if (forks && splits.has(above)) outside[i] += trees.info(own).weight;
    }
  }
  // The costs are relative: one for everything outside a subtree is a gain for the subtree.
  std::vector<double> costs(nodes.size());
  for (Index i = tree.root(); i-- > 0;)
    costs[i] = costs[nodes[i].parent] + inside[nodes[i].parent] - outside[i];
  return costs;
}

/// The number of edges from each node to the leaf of the `taxon`.
std::vector<Index> steps_to(const Tree& tree, TaxonId taxon) {
  const std::span<const Node> nodes = tree.nodes();
  std::vector<Index> steps(nodes.size(), kNone);
  auto at = static_cast<Index>(std::ranges::find(nodes, taxon, &Node::taxon) - nodes.begin());
  for (Index step = 0; at != kNone; at = nodes[at].parent) steps[at] = step++;
  for (Index i = tree.root(); i-- > 0;) {
    if (steps[i] == kNone) steps[i] = steps[nodes[i].parent] + 1;
  }
  return steps;
}

/// Of the cheapest edges, the taxon joins the one nearest to its `neighbour`.
Tree with_taxon(const Tree& tree, TaxonId taxon, std::span<const double> costs, TaxonId neighbour) {
  const std::vector<Index> steps = steps_to(tree, neighbour);
  const bool has_root_edge = tree.is_rooted() || tree.root() == 0;
  const Index best = std::ranges::min(all_indices(tree.root() + (has_root_edge ? 1 : 0)), {},
                                      [&](Index i) { return std::pair(costs[i], steps[i]); });
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  const auto fork = static_cast<Index>(nodes.size());
  if (!tree.is_rooted() && tree.root_degree() == 2) {
    // Only a tree of two leaves has such a root, and the third joins it there.
    nodes.push_back({tree.root(), taxon});
  } else {
    nodes.push_back({nodes[best].parent});
    nodes.push_back({fork, taxon});
    nodes[best].parent = fork;
  }
  return tree_from_parents(nodes, tree.is_rooted());
}

}  // namespace

Tree candidate_tree(const TreeSet& trees, const TaxonRows& rows, const PathSums& paths,
                    const Context& context) {
  const std::vector<TaxonId>& taxa = rows.taxa();
  const std::vector<Index> backbone = rows_that_meet(trees, rows, paths);
  Tree tree = backbone_of(backbone, rows, paths, context);
  if (backbone.size() == taxa.size()) return tree;
  std::vector<std::vector<Index>> trees_with(trees.taxa().size());
  for (Index i = 0; i < trees.size(); ++i) {
    for (const Node& node : trees[i].nodes()) {
      if (node.is_leaf() && trees.info(i).weight > 0) trees_with[node.taxon].push_back(i);
    }
  }
  // For each row that waits: how often it meets those placed, and the nearest of them.
  std::vector<Index> waiting = all_indices(taxa.size());
  std::vector<double> meetings(taxa.size());
  std::vector<std::pair<double, Index>> nearest(
      taxa.size(), {std::numeric_limits<double>::infinity(), backbone[0]});
  const auto mark_placed = [&](Index placed) {
    std::erase(waiting, placed);
    for (const Index row : waiting) {
      const double weight = between(paths.weights, row, placed);
      meetings[row] += weight;
      if (weight > 0)
        nearest[row] = std::min(nearest[row], {between(paths.sums, row, placed) / weight, placed});
    }
  };
  std::ranges::for_each(backbone, mark_placed);
  while (!waiting.empty()) {
    const Index row = std::ranges::max(waiting, {}, [&](Index own) { return meetings[own]; });
    const std::vector<double> costs =
        broken_splits(tree, taxa[row], trees, trees_with[taxa[row]], rows.rooted());
    tree = with_taxon(tree, taxa[row], costs, taxa[nearest[row].second]);
    mark_placed(row);
  }
  return tree;
}

}  // namespace treeatlas
