#include "treeatlas/tree/support.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

#include "tree/clade_counts.hpp"
#include "tree/partial_splits.hpp"
#include "tree/quartet_median.hpp"
#include "tree/tree_completion.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {
namespace {

using Groups = std::span<const std::vector<Index>>;

/// Of the split that parts these `leaves` from the other `taxa`, and from the root if there is one.
std::vector<TaxonId> side_of(std::vector<Index> leaves, const std::vector<TaxonId>& taxa,
                             bool rooted) {
  std::ranges::sort(leaves);
  const bool is_other = rooted ? leaves.back() == taxa.size()
                               : 2 * leaves.size() + (leaves.front() == 0 ? 0 : 1) > taxa.size();
  if (!is_other) return pick(taxa, leaves);
  std::vector<Index> rest;
  std::ranges::set_difference(all_indices(taxa.size()), leaves, std::back_inserter(rest));
  return pick(taxa, rest);
}

/// Passes over each group twice: for the splits that are common in it, and then for its frequencies
/// of all those. Memory follows the splits, and not the trees.
std::vector<SplitTally> tally_whole(const TreeSet& trees, Groups groups, bool rooted, double least,
                                    const Context& context) {
  struct Common {
    /// The first group in which it is common, and its place among the tallies once it is met there.
    std::size_t group = 0;
    Index tally = kNone;
    Index row = 0;
  };
  const auto stream_of = [&](std::size_t group) {
    return CladeStream(trees.subset(groups[group]), trees, rooted, context);
  };
  CladeMap<Common> common;
  std::vector<double> totals(groups.size());
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const CladeCounts counts = count_clades(stream_of(group));
    totals[group] = counts.total;
    for (const auto& [print, count] : counts.clades) {
      if (count.weight / counts.total >= least)
        common.try_emplace(print, Common{group, kNone, static_cast<Index>(common.size())});
    }
  }
  const std::vector<TaxonId> taxa = trees[0].taxa();
  std::vector<SplitTally> tallies;
  Matrix weights(common.size(), groups.size());
  for (std::size_t group = 0; group < groups.size(); ++group) {
    stream_of(group).for_each([&](std::span<const PrintedTree> round) {
      for (const PrintedTree& tree : round) {
        for (Index i = 0; i < tree.clades.split_count(); ++i) {
          const auto found = common.find(tree.splits()[i]);
          if (found == common.end()) continue;
          weights(found->second.row, group) += tree.weight;
          if (found->second.group != group || found->second.tally != kNone) continue;
          found->second.tally = static_cast<Index>(tallies.size());
          const std::span<const Index> leaves = tree.clades.leaves_of(tree.clades.clades[i]);
          tallies.push_back({side_of({leaves.begin(), leaves.end()}, taxa, rooted)});
        }
      }
    });
  }
  for (const auto& [print, split] : common) {
    for (std::size_t group = 0; group < groups.size(); ++group) {
      tallies[split.tally].frequencies.push_back(weights(split.row, group) / totals[group]);
      tallies[split.tally].informative.push_back(groups[group].size());
    }
  }
  return tallies;
}

/// The median of each group that has a tree, and its most complete trees. The taxa that one lacks
/// are placed as in its group's median, or else as in another's, so that all have the same.
std::vector<Tree> candidate_trees_of(const TreeSet& trees, Groups groups, bool rooted,
                                     const Context& context) {
  // Every tree votes on every candidate, so there are fewer of those for a large set.
  constexpr std::size_t kMostVotes = 20'000'000;
  constexpr std::size_t kMostTrees = 10;
  const std::size_t most = std::min(kMostTrees, kMostVotes / (trees.size() * most_leaves(trees)));
  const std::vector<TaxonId> taxa = commonest_taxa(trees);
  std::vector<std::vector<Tree>> of_group(groups.size());
  parallel_for(context, groups.size(), [&](std::size_t g) {
    const TreeSet own = cut_down_to(trees.subset(groups[g]), taxa);
    if (own.size() == 0) return;
    std::vector<Index> order = all_indices(own.size());
    std::ranges::stable_sort(order, std::greater(), [&](Index i) { return own[i].leaf_count(); });
    of_group[g] = {rough_quartet_median(own, {rooted}, context.serial())};
    for (const Index i : order | std::views::take(most)) of_group[g].push_back(own[i]);
  });
  std::erase_if(of_group, [](const std::vector<Tree>& own) { return own.empty(); });
  if (of_group.empty()) return {};
  Tree guide = of_group[0][0];
  for (const std::vector<Tree>& own : of_group) guide = completed_from(guide, own[0], rooted);
  std::vector<Tree> candidates;
  for (const std::vector<Tree>& own : of_group) {
    const Tree median = completed_from(own[0], guide, rooted);
    for (const Tree& tree : own) candidates.push_back(completed_from(tree, median, rooted));
  }
  return candidates;
}

/// For each node of each candidate, the votes of the trees with two taxa on each side of its edge.
std::vector<std::vector<Votes>> votes_of_group(std::span<const Tree> candidates,
                                               const TreeSet& trees, std::span<const Index> group) {
  std::vector<BranchPoll> polls(candidates.begin(), candidates.end());
  std::vector<std::vector<Votes>> votes;
  for (const Tree& candidate : candidates) votes.emplace_back(candidate.nodes().size());
  RestrictedSplits splits(candidates[0].taxa(), candidates[0].is_rooted());
  for (const Index tree : group) {
    splits.assign(trees[tree]);
    for (std::size_t c = 0; c < polls.size(); ++c) {
      for (const BranchVote& vote : polls[c].votes_of(splits))
        votes[c][vote.node].add(vote, trees.info(tree).weight);
    }
  }
  return votes;
}

std::vector<SplitTally> tally_partial(const TreeSet& trees, Groups groups, bool rooted,
                                      double least, const Context& context) {
  const std::vector<Tree> candidates = candidate_trees_of(trees, groups, rooted, context);
  if (candidates.empty()) return {};
  const std::vector<TaxonId> taxa = candidates[0].taxa();
  std::vector<std::vector<std::vector<Votes>>> votes(groups.size());
  parallel_for(context, groups.size(),
               [&](std::size_t g) { votes[g] = votes_of_group(candidates, trees, groups[g]); });
  std::vector<SplitTally> tallies;
  std::set<std::vector<TaxonId>> seen;
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    const std::vector<Index> sizes = clade_sizes(candidates[c]);
    std::vector<Index> leaves;
    for (Index node = 0; node < candidates[c].root(); ++node) {
      if (const Node& own = candidates[c].nodes()[node]; own.is_leaf())
        leaves.push_back(
            static_cast<Index>(std::ranges::lower_bound(taxa, own.taxon) - taxa.begin()));
      SplitTally tally;
      for (const auto& of_trees : votes) {
        const Votes& own = of_trees[c][node];
        tally.frequencies.push_back(own.informative > 0 ? own.agreeing / own.informative : kNA);
        tally.informative.push_back(own.trees);
      }
      if (std::ranges::none_of(tally.frequencies, [&](double share) { return share >= least; }))
        continue;
      tally.side = side_of({leaves.end() - sizes[node], leaves.end()}, taxa, rooted);
      if (seen.insert(tally.side).second) tallies.push_back(std::move(tally));
    }
  }
  return tallies;
}

}  // namespace

std::vector<SplitTally> tally_splits(const TreeSet& trees, Groups groups, bool rooted, double least,
                                     const Context& context) {
  return (trees.all_have_same_taxa() ? tally_whole : tally_partial)(trees, groups, rooted, least,
                                                                    context);
}

}  // namespace treeatlas
