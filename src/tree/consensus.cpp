#include "treeatlas/tree/consensus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <functional>
#include <vector>

#include "partial_consensus.hpp"
#include "treeatlas/tree/clades.hpp"
#include "treeatlas/tree/split_table.hpp"

namespace treeatlas {
namespace {

struct SupportedClade {
  /// Leaf numbers.
  std::span<const Index> leaves;
  double share;
};

/// The tree with these compatible clades; leaf i is `taxa[i]`.
Tree tree_of_clades(std::vector<SupportedClade> clades, std::span<const TaxonId> taxa,
                    bool rooted) {
  std::ranges::stable_sort(clades, std::greater(),
                           [](const SupportedClade& clade) { return clade.leaves.size(); });
  const auto root = static_cast<Index>(taxa.size());
  std::vector<Node> nodes;
  for (const TaxonId taxon : taxa) nodes.push_back({.parent = root, .taxon = taxon});
  nodes.emplace_back();
  std::vector<NodeNote> notes(nodes.size() + clades.size());
  // Largest first, each clade slips in between its leaves and their parent so far.
  for (const SupportedClade& clade : clades) {
    const auto node = static_cast<Index>(nodes.size());
    nodes.push_back({.parent = nodes[clade.leaves.front()].parent});
    notes[node].label = support_label(clade.share);
    for (const Index leaf : clade.leaves) nodes[leaf].parent = node;
  }
  return tree_from_parents(nodes, rooted, notes);
}

}  // namespace

bool is_kept(double weight, double total, const ConsensusOptions& options) {
  // Rounding in a sum of weights must not lift an exact half into a majority.
  constexpr double kRounding = 1e-12;
  return weight > 0 && (weight == total || weight > total * (options.threshold + kRounding));
}

std::string support_label(double share) { return fmt::format("{:.4g}", share); }

Tree consensus(const TreeSet& trees, const ConsensusOptions& options, const Context& context) {
  assert(trees.size() > 0 && options.threshold >= 0.5);
  if (!trees.all_have_same_taxa()) return partial_consensus(trees, options);
  const std::vector<Clades> clades = clades_of(trees, {.rooted = options.rooted}, context);
  const SplitTable splits(clades, context);
  std::vector<double> weights(splits.size());
  std::vector<std::span<const Index>> leaves(splits.size());
  double total = 0;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const std::span<const SplitId> ids = splits.of(tree);
    total += trees.info(tree).weight;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      weights[ids[i]] += trees.info(tree).weight;
      leaves[ids[i]] = clades[tree].leaves_of(clades[tree].clades[i]);
    }
  }
  std::vector<SupportedClade> kept;
  for (SplitId split = 0; split < splits.size(); ++split) {
    if (is_kept(weights[split], total, options)) {
      kept.push_back({leaves[split], weights[split] / total});
    }
  }
  return tree_of_clades(std::move(kept), trees[0].taxa(), options.rooted);
}

}  // namespace treeatlas
