#include "tree/partial_splits.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "tree/consensus.hpp"
#include "tree/quartet_median.hpp"
#include "tree/tree_completion.hpp"

namespace treeatlas {
namespace {

/// For each tree, the share that it has of those branches of the `guide` that it can speak to.
std::vector<double> fits_to_guide(const Tree& guide, const TreeSet& trees) {
  RestrictedSplits splits(guide.taxa(), guide.is_rooted());
  BranchPoll poll(guide);
  std::vector<double> fits;
  for (const Tree& tree : trees.trees()) {
    splits.assign(tree);
    Votes votes;
    for (const BranchVote& vote : poll.votes_of(splits)) votes.add(vote, 1);
    fits.push_back(votes.trees > 0 ? votes.agreeing / votes.informative : 1);
  }
  return fits;
}

/// The median of the third of the trees that fit the `guide` worst. If the trees have two
/// histories, the guide follows the commoner, and would misplace the taxa that the others lack.
Tree guide_of_misfits(const Tree& guide, const TreeSet& trees, std::span<const double> fits,
                      const Context& context) {
  std::vector<Index> worst = all_indices(trees.size());
  std::ranges::stable_sort(worst, {}, [&](Index tree) { return fits[tree]; });
  worst.resize((worst.size() + 2) / 3);
  const bool rooted = guide.is_rooted();
  return completed_from(rough_quartet_median(trees.subset(worst), {rooted}, context), guide,
                        rooted);
}

}  // namespace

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
  const std::vector<double> fits = fits_to_guide(guide, trees);
  const Tree second = guide_of_misfits(guide, trees, fits, context);
  const std::vector<double> second_fits = fits_to_guide(second, trees);
  std::vector<Tree> completed(trees.trees().begin(), trees.trees().end());
  parallel_blocks(context, trees.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (trees[i].leaf_count() >= 3 && trees[i].leaf_count() < guide.leaf_count())
        completed[i] = completed_from(trees[i], second_fits[i] > fits[i] ? second : guide, rooted);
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
