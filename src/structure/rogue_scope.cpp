#include "structure/rogue_scope.hpp"

#include <algorithm>
#include <iterator>
#include <vector>

namespace treeatlas {
namespace {

/// Some trees, and for each taxon how many of them have it.
struct TaxonCoverage {
  std::vector<Index> trees;
  std::vector<std::size_t> counts;

  std::size_t shared_taxa() const {
    return static_cast<std::size_t>(std::ranges::count(counts, trees.size()));
  }

  /// The commonest taxon that some tree lacks, with ties going to the first name, or `kNone`.
  TaxonId next_taxon(const Taxa& taxa) const {
    TaxonId best = kNone;
    for (TaxonId taxon = 0; taxon < counts.size(); ++taxon) {
      if (counts[taxon] == 0 || counts[taxon] == trees.size()) continue;
      if (best == kNone || counts[taxon] > counts[best] ||
          (counts[taxon] == counts[best] && taxa.name(taxon) < taxa.name(best))) {
        best = taxon;
      }
    }
    return best;
  }

  /// `lacking` is sorted.
  void remove(const TreeSet& all, std::span<const Index> lacking) {
    std::erase_if(trees, [&](Index tree) {
      if (!std::ranges::binary_search(lacking, tree)) return false;
      for (const Node& node : all[tree].nodes()) {
        if (node.is_leaf()) --counts[node.taxon];
      }
      return true;
    });
  }
};

TaxonCoverage best_covered_stage(const TreeSet& trees, bool rooted) {
  std::vector<std::vector<Index>> trees_with(trees.taxa().size());
  for (Index tree = 0; tree < trees.size(); ++tree) {
    for (const Node& node : trees[tree].nodes()) {
      if (node.is_leaf()) trees_with[node.taxon].push_back(tree);
    }
  }
  const std::size_t fewest = std::min(kFewestTreesInScope, (trees.size() + 1) / 2);
  TaxonCoverage stage{all_indices(trees.size()), trees.taxon_counts()};
  TaxonCoverage best;
  double best_worth = 0;
  while (stage.trees.size() >= fewest) {
    const double splits =
        std::max(0.0, static_cast<double>(stage.shared_taxa()) - (rooted ? 2 : 3));
    double weight = 0;
    for (const Index tree : stage.trees) weight += trees.info(tree).weight;
    if (weight * splits * splits > best_worth) {
      best_worth = weight * splits * splits;
      best = stage;
    }
    const TaxonId next = stage.next_taxon(trees.taxa());
    if (next == kNone) break;
    std::vector<Index> lacking;
    std::ranges::set_difference(stage.trees, trees_with[next], std::back_inserter(lacking));
    stage.remove(trees, lacking);
  }
  return best;
}

}  // namespace

TreeSet without_taxa(const TreeSet& trees, std::span<const TaxonId> gone) {
  if (gone.empty()) return trees;
  std::vector<TaxonId> renamed = all_indices(trees.taxa().size());
  for (const TaxonId taxon : gone) renamed[taxon] = kNone;
  const auto stays = [&](const Node& node) {
    return node.is_leaf() && renamed[node.taxon] != kNone;
  };
  TreeSet pruned = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (std::ranges::any_of(trees[i].nodes(), stays))
      pruned.add(relabelled(trees[i], renamed), trees.info(i));
  }
  return pruned;
}

TreeSet rogue_scope(const TreeSet& trees, bool rooted) {
  std::vector<Index> weighty = all_indices(trees.size());
  std::erase_if(weighty, [&](Index tree) { return trees.info(tree).weight <= 0; });
  if (weighty.empty()) throw InputError("every tree has weight 0; give some a weight above 0");
  TreeSet counted_trees = trees.subset(weighty);
  if (counted_trees.all_have_same_taxa())
    return counted_trees[0].leaf_count() > (rooted ? 2U : 3U) ? counted_trees : trees.empty_copy();

  const TaxonCoverage best = best_covered_stage(counted_trees, rooted);
  std::vector<TaxonId> gone = all_indices(best.counts.size());
  std::erase_if(gone, [&](TaxonId taxon) { return best.counts[taxon] == best.trees.size(); });
  return without_taxa(counted_trees.subset(best.trees), gone);
}

}  // namespace treeatlas
