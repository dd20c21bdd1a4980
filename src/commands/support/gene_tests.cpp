#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "commands/support/support.hpp"
#include "stats/proportions.hpp"
#include "stats/three_ways.hpp"

namespace treeatlas {
namespace {

/// Trees that are listed by what they say of a branch are no sign of linkage: a genome would come
/// back to an arrangement that it had left.
bool is_sorted_by_stance(std::span<const std::uint8_t> series) {
  std::array<bool, std::to_underlying(Stance::kSilent) + 1> seen{};
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (i > 0 && series[i] == series[i - 1]) continue;
    if (std::exchange(seen[series[i]], true)) return false;
  }
  return true;
}

/// One branch whose neighbouring trees agree beyond chance shows that the trees are linked.
bool are_linked(const BranchSupports& result, std::span<const Index> tested) {
  constexpr double kLevel = 0.01;
  return std::ranges::any_of(tested, [&](Index branch) {
    const std::vector<std::uint8_t> series = result.tallies.stances_on(branch);
    return !is_sorted_by_stance(series) &&
           neighbours_alike_p_value(series) * static_cast<double>(tested.size()) < kLevel;
  });
}

/// `run` neighbouring trees count as one in the tests.
GeneEvidence gene_evidence(const BranchTally& tally, const Quadripartition& around, double run) {
  ThreeCounts quartets{};
  for (std::size_t i = 0; i < 3; ++i)
    quartets[i] = tally.quartets[std::to_underlying(around.stances[i])];
  const std::size_t rival = around.stronger_rival();
  const auto thinned = [&](std::size_t i) { return static_cast<double>(around.trees[i]) / run; };
  // Each gene is one observation, whose gap between the rivals is as likely negative as positive.
  const double gap = quartets[1] - quartets[2];
  return {.local_posterior = local_posterior(quartets),
          .rival_posterior = local_posterior({quartets[rival], quartets[0], quartets[3 - rival]}),
          .coalescent_length = coalescent_length(quartets),
          .p_polytomy = polytomy_p_value({quartets[0] / run, quartets[1] / run, quartets[2] / run}),
          .p_unequal = unequal_p_value(thinned(1), thinned(2)),
          .p_unequal_quartets =
              gap > 0 ? std::erfc(gap / std::sqrt(2 * run * tally.squared_rival_gaps)) : 1,
          .linked_run = run};
}

/// If the commoner rival is the true arrangement, lineage sorting makes the branch and the other
/// rival equal. The rivals then differ with no need of gene flow.
bool is_merely_wrong(const ScoredBranch& branch) {
  const std::array<std::size_t, 3>& trees = branch.around->trees;
  const auto thinned = [&](std::size_t i) {
    return static_cast<double>(trees[i]) / branch.genes.linked_run;
  };
  return trees[0] < trees[1] && unequal_p_value(thinned(0), thinned(2)) > kUnequalRivalsRate;
}

}  // namespace

// Lineage sorting makes the rivals' quartets equally common, but not always the trees that have a
// whole rival: that also needs its two groups to stay whole, which one group may do less often than
// another. So the quartets must bear out the counts of trees.
void test_genes(BranchSupports& result, bool unlinked, const Context& context) {
  std::vector<Index> tested = all_indices(result.branches.size());
  std::erase_if(tested, [&](Index i) {
    return !result.branches[i].around || result.branches[i].around->decisive == 0;
  });
  result.is_linked = !unlinked && are_linked(result, tested);
  parallel_for(context, tested.size(), [&](std::size_t i) {
    double run = 1;
    if (result.is_linked) {
      const std::vector<std::uint8_t> series = result.tallies.stances_on(tested[i]);
      run = std::max(dependent_run(series, {0, 1, -1}), dependent_run(series, {2, -1, -1}));
    }
    ScoredBranch& branch = result.branches[tested[i]];
    branch.genes = gene_evidence(result.tallies.branches[tested[i]], *branch.around, run);
  });
  std::vector<double> p_values;
  for (const Index i : tested) {
    const GeneEvidence& genes = result.branches[i].genes;
    p_values.push_back(std::max(genes.p_unequal, genes.p_unequal_quartets));
  }
  const double largest = largest_discovery(p_values, kUnequalRivalsRate);
  for (const auto& [i, p_value] : std::views::zip(tested, p_values)) {
    ScoredBranch& branch = result.branches[i];
    branch.genes.is_unequal = p_value <= largest && !is_merely_wrong(branch);
  }
}

}  // namespace treeatlas
