#include "tree/partial_splits.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "tree/consensus.hpp"
#include "tree/quartet_median.hpp"
#include "tree/tree_completion.hpp"

namespace treeatlas {

std::vector<TaxonId> commonest_taxa(const TreeSet& trees) {
  const std::vector<std::size_t> counts = trees.taxon_counts();
  std::vector<TaxonId> taxa = all_indices(counts.size());
  std::erase_if(taxa, [&](TaxonId taxon) { return counts[taxon] == 0; });
  std::ranges::stable_sort(taxa, std::greater(), [&](TaxonId taxon) { return counts[taxon]; });
  taxa.resize(std::min(taxa.size(), kMostTaxaInPartialConsensus));
  std::ranges::sort(taxa);
  return taxa;
}

TreeSet cut_down_to(const TreeSet& trees, std::span<const TaxonId> taxa) {
  std::vector<TaxonId> kept(trees.taxa().size(), kNone);
  for (const TaxonId taxon : taxa) kept[taxon] = taxon;
  const auto stays = [&](const Node& node) { return node.is_leaf() && kept[node.taxon] != kNone; };
  TreeSet cut = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const auto left = static_cast<std::size_t>(std::ranges::count_if(trees[i].nodes(), stays));
    if (left == 0 || trees.info(i).weight == 0) continue;
    cut.add(left == trees[i].leaf_count() ? trees[i] : relabelled(trees[i], kept),
            {.weight = trees.info(i).weight});
  }
  return cut;
}

TreeSet complete_trees(const TreeSet& trees, bool rooted, const Context& context) {
  constexpr std::size_t kTreesPerTask = 16;
  const Tree guide = rough_quartet_median(trees, {rooted}, context);
  std::vector<Tree> completed(trees.trees().begin(), trees.trees().end());
  parallel_blocks(context, trees.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (trees[i].leaf_count() >= 3 && trees[i].leaf_count() < guide.leaf_count())
        completed[i] = completed_from(trees[i], guide, rooted);
    }
  });
  TreeSet result = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (trees[i].leaf_count() >= 3)
      result.add(std::move(completed[i]), {.weight = trees.info(i).weight});
  }
  return result;
}

}  // namespace treeatlas
