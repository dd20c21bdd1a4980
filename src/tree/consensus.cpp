#include "treeatlas/tree/consensus.hpp"

#include <fmt/core.h>

#include <cassert>

#include <vector>

#include "partial_consensus.hpp"
#include "treeatlas/tree/clades.hpp"
#include "treeatlas/tree/from_splits.hpp"
#include "treeatlas/tree/split_table.hpp"

namespace treeatlas {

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
  std::vector<SplitEdge> kept;
  for (SplitId split = 0; split < splits.size(); ++split) {
    if (is_kept(weights[split], total, options)) {
      kept.push_back({leaves[split], kNA, support_label(weights[split] / total)});
    }
  }
  return tree_from_splits(std::move(kept), trees[0].taxa(), {}, options.rooted);
}

}  // namespace treeatlas
