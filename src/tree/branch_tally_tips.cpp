// The parts of branch_tally.hpp that take several tips of a taxon.

#include <algorithm>
#include <ranges>
#include <utility>

#include "tree/branch_tally.hpp"
#include "tree/leaf_numbering.hpp"
#include "tree/several_tips.hpp"

namespace treeatlas {
namespace {

using QuartetShares = std::array<double, 3>;

/// Calls `visit(tree, branch, shares)` for those of the `branches` that each tree is decisive for.
/// Trees are visited in parallel.
template <typename Visit>
void visit_quartet_shares(const ReferenceBranches& reference, std::span<const Index> branches,
                          const TreeSet& trees, const Context& context, const Visit& visit) {
  constexpr std::size_t kTreesPerTask = 32;
  parallel_blocks(context, trees.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    ReferenceNumbering numbering(reference, trees.taxa().size());
    BranchFitter fitter;
    Clades clades;
    for (std::size_t tree = begin; tree < end; ++tree) {
      numbering.assign(trees[tree]);
      if (numbering.size() < 4) continue;
      numbering.build_clades(trees[tree], clades);
      fitter.assign(clades, numbering.weights());
      for (const Index branch : branches) {
        if (const auto around = numbering.around(*reference.branches[branch].groups))
          visit(tree, branch, around->in_usual_order(fitter.fit(around->runs, true).quartets));
      }
    }
  });
}

Stance stance_of_most(const QuartetShares& shares) {
  constexpr double kRounding = 1e-9;
  const auto* const most = std::ranges::max_element(shares);
  const auto is_level = [&](double share) { return share > *most - kRounding; };
  if (std::ranges::count_if(shares, is_level) > 1) return Stance::kUnresolved;
  return static_cast<Stance>(most - shares.data());
}

BranchTallies mean_of_draws(const ReferenceBranches& reference, const TreeSet& trees,
                            std::size_t draws, std::uint64_t seed, const Context& context) {
  // Which taxa a tree has is the same in every draw, and so is every count that rests on that.
  BranchTallies mean = tally_branches(reference, with_one_tip_each(trees, seed), context.quiet());
  for (std::size_t draw = 1; draw < draws; ++draw) {
    const BranchTallies more =
        tally_branches(reference, with_one_tip_each(trees, seed, draw), context.quiet());
    const double share = 1 / static_cast<double>(draw + 1);
    for (const auto& [sum, own] : std::views::zip(mean.branches, more.branches)) {
      BranchTally step = own;
      step.add_weights(sum, -1);
      sum.add_weights(step, share);
      sum.whole_conflicting += share * (own.whole_conflicting - sum.whole_conflicting);
    }
    for (const auto& [sum, own] : std::views::zip(mean.distances, more.distances))
      sum += share * (own - sum);
    context.progress("drawing tips", draw + 1, draws);
  }
  // Each draw has its own commonest conflict, so none is named.
  for (BranchTally& tally : mean.branches) tally.conflict.clear();
  return mean;
}

}  // namespace

BranchTallies tally_with_several_tips(const ReferenceBranches& reference, const TreeSet& trees,
                                      std::size_t draws, std::uint64_t seed,
                                      const Context& context) {
  BranchTallies found = mean_of_draws(reference, trees, draws, seed, context);
  const std::size_t count = reference.branches.size();
  std::vector<Index> branches = all_indices(count);
  std::erase_if(branches, [&](Index branch) { return !reference.branches[branch].groups; });
  std::vector<QuartetShares> shares(trees.size() * count);
  visit_quartet_shares(reference, branches, trees, context,
                       [&](std::size_t tree, Index branch, const QuartetShares& own) {
                         shares[tree * count + branch] = own;
                         found.stances[tree * count + branch] = stance_of_most(own);
                       });
  const std::vector<double> weights = weights_about_one(trees);
  for (const Index branch : branches) {
    BranchTally& tally = found.branches[branch];
    tally.quartets = {};
    tally.squared_rival_gaps = 0;
    tally.stance_trees = {};
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
      if (found.stance(tree, branch) == Stance::kSilent) continue;
      tally.add_quartets(shares[tree * count + branch], weights[tree]);
      ++tally.stance_trees[std::to_underlying(found.stance(tree, branch))];
    }
  }
  return found;
}

Matrix quartets_by_tree(const ReferenceBranches& reference, Index branch, const TreeSet& trees,
                        const Context& context) {
  Matrix shares(trees.size(), 3, kNA);
  visit_quartet_shares(reference, {&branch, 1}, trees, context,
                       [&](std::size_t tree, Index, const QuartetShares& own) {
                         std::ranges::copy(own, shares.row(tree).begin());
                       });
  return shares;
}

}  // namespace treeatlas
