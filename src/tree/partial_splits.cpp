#include "tree/partial_splits.hpp"

#include <algorithm>
#include <functional>

#include "tree/consensus.hpp"
#include "tree/neighbour_joining.hpp"
#include "tree/rooting.hpp"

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

}  // namespace

TaxonRows::TaxonRows(const TreeSet& trees, bool rooted)
    : taxa_(commonest_taxa(trees)),
      rooted_(rooted),
      row_of_(trees.taxa().size(), kNone),
      leaf_of_(row_of_),
      builder_({.rooted = rooted}) {
  for (Index row = 0; row < taxa_.size(); ++row) row_of_[taxa_[row]] = row;
}

bool TaxonRows::restrict(const Tree& tree) {
  rows_.clear();
  for (const TaxonId taxon : tree.taxa()) {
    if (row_of_[taxon] == kNone) continue;
    leaf_of_[taxon] = static_cast<Index>(rows_.size());
    rows_.push_back(row_of_[taxon]);
  }
  if (rows_.size() < 2) return false;
  builder_.build(tree, leaf_of_, static_cast<Index>(rows_.size()), clades_);
  if (rooted_) rows_.push_back(static_cast<Index>(taxa_.size()));
  return true;
}

void PathSums::add(const TaxonRows& restricted, double weight) {
  const std::span<const Index> rows = restricted.rows();
  LeafPaths<double> paths;
  paths.assign(restricted.clades(), 1, [](Index) { return 1; });
  std::vector<double> edges(weights.rows());
  for (Index leaf = 0; leaf < rows.size(); ++leaf) {
    paths.write_path_lengths(leaf, edges.data());
    for (Index other = 0; other < leaf; ++other) {
      weights(rows[leaf], rows[other]) += weight;
      sums(rows[leaf], rows[other]) += weight * edges[other];
      squares(rows[leaf], rows[other]) += weight * edges[other] * edges[other];
    }
  }
}

Tree PathSums::joined(bool rooted, const Context& context) const {
  // Two taxa that never meet are put as far apart as taxa are on average.
  const auto total = [](const Matrix& m) {
    return std::accumulate(m.values().begin(), m.values().end(), 0.0);
  };
  const double usual = total(weights) > 0 ? total(sums) / total(weights) : 0;
  Matrix means(sums.rows(), sums.rows());
  for (std::size_t i = 0; i < means.rows(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      means(j, i) = means(i, j) = weights(i, j) > 0 ? sums(i, j) / weights(i, j) : usual;
  }
  Tree tree = neighbour_joining(std::move(means), context);
  if (!rooted) return tree;
  const auto root = std::ranges::find(tree.nodes(), sums.rows() - 1, &Node::taxon);
  return root_above(tree, static_cast<Index>(root - tree.nodes().begin()));
}

}  // namespace treeatlas
