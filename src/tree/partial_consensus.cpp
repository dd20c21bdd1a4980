// Trees on different taxa have no splits in common to count. The candidates come instead from
// neighbour joining on the mean numbers of edges between taxa (as in ASTRID; Vachaspati & Warnow
// 2015), and each is then put to the trees that can speak to it.

#include "partial_consensus.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <functional>
#include <vector>

#include "treeatlas/tree/fingerprint.hpp"
#include "treeatlas/tree/leaf_paths.hpp"
#include "treeatlas/tree/neighbour_joining.hpp"
#include "treeatlas/tree/rooting.hpp"

namespace treeatlas {
namespace {

std::vector<TaxonId> commonest_taxa(const TreeSet& trees) {
  const std::vector<std::size_t> counts = trees.taxon_counts();
  std::vector<TaxonId> taxa = all_indices(counts.size());
  std::erase_if(taxa, [&](TaxonId taxon) { return counts[taxon] == 0; });
  std::ranges::stable_sort(taxa, std::greater(), [&](TaxonId taxon) { return counts[taxon]; });
  taxa.resize(std::min(taxa.size(), kMostTaxaInPartialConsensus));
  std::ranges::sort(taxa);
  return taxa;
}

/// Calls `visit(clades, rows, weight)` for each tree restricted to the `taxa`, if it keeps two.
/// `rows` gives each of its leaves' place among them, and the root the place after the last.
template <typename Visit>
void for_each_tree(const TreeSet& trees, std::span<const TaxonId> taxa, bool rooted,
                   const Visit& visit) {
  std::vector<Index> row_of(trees.taxa().size(), kNone);
  for (Index row = 0; row < taxa.size(); ++row) row_of[taxa[row]] = row;
  std::vector<Index> leaf_of(row_of.size(), kNone);
  CladeBuilder builder({.rooted = rooted});
  Clades clades;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    std::vector<Index> rows;
    for (const TaxonId taxon : trees[i].taxa()) {
      if (row_of[taxon] == kNone) continue;
      leaf_of[taxon] = static_cast<Index>(rows.size());
      rows.push_back(row_of[taxon]);
    }
    if (rows.size() < 2) continue;
    builder.build(trees[i], leaf_of, static_cast<Index>(rows.size()), clades);
    if (rooted) rows.push_back(static_cast<Index>(taxa.size()));
    visit(clades, rows, trees.info(i).weight);
  }
}

/// Its taxa are places among the `taxa`, with one more for the root.
Tree candidate_tree(const TreeSet& trees, std::span<const TaxonId> taxa, bool rooted) {
  const std::size_t size = taxa.size() + (rooted ? 1 : 0);
  Matrix sums(size, size);
  Matrix weights(size, size);
  LeafPaths<double> paths;
  std::vector<double> edges(size);
  for_each_tree(trees, taxa, rooted,
                [&](const Clades& tree, std::span<const Index> rows, double weight) {
                  paths.assign(tree, 1, [](Index) { return 1; });
                  for (Index leaf = 0; leaf < rows.size(); ++leaf) {
                    paths.write_path_lengths(leaf, edges.data());
                    for (Index other = 0; other < leaf; ++other) {
                      sums(rows[leaf], rows[other]) += weight * edges[other];
                      weights(rows[leaf], rows[other]) += weight;
                    }
                  }
                });
  // Two taxa that never meet are put as far apart as taxa are on average.
  const auto total = [](const Matrix& m) {
    return std::accumulate(m.values().begin(), m.values().end(), 0.0);
  };
  const double usual = total(weights) > 0 ? total(sums) / total(weights) : 0;
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      sums(j, i) = sums(i, j) = weights(i, j) > 0 ? sums(i, j) / weights(i, j) : usual;
    }
  }
  Tree joined = neighbour_joining(std::move(sums));
  if (!rooted) return joined;
  const auto root = std::ranges::find(joined.nodes(), taxa.size(), &Node::taxon);
  return root_above(joined, static_cast<Index>(root - joined.nodes().begin()));
}

struct Votes {
  double agreeing = 0;
  double informative = 0;
};

/// Adds one tree's verdict on the edge above each node of the `candidate`.
void vote(const Tree& candidate, const Clades& tree, std::span<const Index> rows, double weight,
          std::span<Votes> votes) {
  std::vector<Fingerprint> sets;
  std::vector<Fingerprint> of_row(candidate.leaf_count());
  for (const Index row : rows) sets.push_back(of_row[row] = Fingerprint::of_leaf(row));
  for (const Clade& clade : tree.clades) {
    Fingerprint leaves;
    for (const Index child : tree.children_of(clade)) leaves += sets[child];
    sets.push_back(leaves);
  }
  const boost::unordered_flat_set<Fingerprint, Fingerprint::Hash> sides(sets.begin(), sets.end());
  Fingerprint all;
  for (const Index row : rows) all += of_row[row];

  const std::span<const Node> nodes = candidate.nodes();
  std::vector<Fingerprint> below(nodes.size());
  std::vector<std::size_t> present(nodes.size());
  for (Index i = 0; i < candidate.root(); ++i) {
    if (nodes[i].is_leaf()) {
      below[i] = of_row[nodes[i].taxon];
      present[i] = below[i] == Fingerprint() ? 0 : 1;
    }
    below[nodes[i].parent] += below[i];
    present[nodes[i].parent] += present[i];
    if (present[i] < 2 || present[i] + 2 > rows.size()) continue;
    votes[i].informative += weight;
    if (sides.contains(below[i]) || sides.contains(all - below[i])) votes[i].agreeing += weight;
  }
}

}  // namespace

Tree partial_consensus(const TreeSet& trees, const ConsensusOptions& options) {
  std::vector<TaxonId> taxa = commonest_taxa(trees);
  const Tree candidate = candidate_tree(trees, taxa, options.rooted);
  std::vector<Votes> votes(candidate.nodes().size());
  for_each_tree(trees, taxa, options.rooted,
                [&](const Clades& tree, std::span<const Index> rows, double weight) {
                  vote(candidate, tree, rows, weight, votes);
                });
  std::vector<Node> nodes(candidate.nodes().begin(), candidate.nodes().end());
  std::vector<NodeNote> notes(nodes.size());
  std::vector<bool> goes(nodes.size());
  taxa.push_back(kNone);
  for (Index i = 0; i < nodes.size(); ++i) {
    nodes[i].length = kNA;
    if (nodes[i].is_leaf()) {
      nodes[i].taxon = taxa[nodes[i].taxon];
    } else if (is_kept(votes[i].agreeing, votes[i].informative, options)) {
      notes[i].label = support_label(votes[i].agreeing / votes[i].informative);
    } else {
      goes[i] = true;
    }
  }
  return contract_edges(std::move(nodes), goes, options.rooted, std::move(notes));
}

}  // namespace treeatlas
