#include "treeatlas/tree/support.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "tree/partial_splits.hpp"
#include "tree/split_table.hpp"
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

std::vector<SplitTally> tally_whole(const TreeSet& trees, Groups groups, bool rooted, double least,
                                    const Context& context) {
  const Topologies topologies = distinct_topologies(trees, rooted, context);
  const std::vector<Clades> clades =
      clades_of(trees.subset(topologies.first_tree), {.rooted = rooted}, context);
  const SplitTable splits(clades, context);
  const auto frequencies_in = [&](const std::vector<Index>& group) {
    std::vector<double> shares(splits.size());
    double total = 0;
    for (const Index tree : group) {
      total += trees.info(tree).weight;
      for (const SplitId split : splits.of(topologies.of_tree[tree]))
        shares[split] += trees.info(tree).weight;
    }
    for (double& share : shares) share /= total;
    return shares;
  };
  const std::vector<TaxonId> taxa = trees[0].taxa();
  std::vector<SplitTally> tallies;
  std::vector<SplitId> kept;
  std::vector<bool> is_kept(splits.size());
  for (const std::vector<Index>& group : groups) {
    const std::vector<double> shares = frequencies_in(group);
    for (const Index tree : pick(topologies.of_tree, group)) {
      const std::span<const SplitId> ids = splits.of(tree);
      for (std::size_t i = 0; i < ids.size(); ++i) {
        if (is_kept[ids[i]] || !(shares[ids[i]] >= least)) continue;
        is_kept[kept.emplace_back(ids[i])] = true;
        const std::span<const Index> leaves = clades[tree].leaves_of(clades[tree].clades[i]);
        tallies.push_back({side_of({leaves.begin(), leaves.end()}, taxa, rooted)});
      }
    }
  }
  for (const std::vector<Index>& group : groups) {
    const std::vector<double> shares = frequencies_in(group);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      tallies[i].frequencies.push_back(shares[kept[i]]);
      tallies[i].informative.push_back(group.size());
    }
  }
  return tallies;
}

/// Of every `step`th tree, which stands for those that follow it.
PathSums path_sums(const TreeSet& trees, std::span<const Index> group, std::size_t step,
                   TaxonRows& rows) {
  PathSums paths(rows.size());
  for (std::size_t i = 0; i < group.size(); i += step) {
    const auto copies = static_cast<double>(std::min(step, group.size() - i));
    if (rows.restrict(trees[group[i]])) paths.add(rows, copies * trees.info(group[i]).weight);
  }
  return paths;
}

/// The group's summary, and its most complete trees with their missing taxa placed as in that.
std::vector<Tree> candidate_trees_of(const TreeSet& trees, std::vector<Index> group, TaxonRows rows,
                                     const Context& context) {
  constexpr double kMostWork = 1e9;
  constexpr double kMostTrees = 10;
  constexpr double kOverruling = 1e6;
  const PathSums paths = path_sums(trees, group, 1, rows);
  std::vector<Tree> candidates{paths.joined(rows.rooted(), context)};
  std::ranges::stable_sort(group, std::greater(),
                           [&](Index tree) { return trees[tree].leaf_count(); });
  const double most =
      std::min(kMostTrees, kMostWork / std::pow(static_cast<double>(rows.size()), 3));
  for (const Index tree :
       std::span(group).first(std::min(group.size(), static_cast<std::size_t>(most)))) {
    if (!rows.restrict(trees[tree])) continue;
    PathSums own = paths;
    own.add(rows, kOverruling * std::ranges::max(paths.weights.values()));
    candidates.push_back(own.joined(rows.rooted(), context));
  }
  return candidates;
}

/// For each node of each candidate, the votes of the trees with two taxa on each side of its edge.
std::vector<std::vector<Votes>> votes_of_group(std::span<const Tree> candidates,
                                               const TreeSet& trees, std::span<const Index> group,
                                               const TaxonRows& rows) {
  std::vector<BranchPoll> polls(candidates.begin(), candidates.end());
  std::vector<std::vector<Votes>> votes;
  for (const Tree& candidate : candidates) votes.emplace_back(candidate.nodes().size());
  RestrictedSplits splits(rows.taxa(), rows.rooted());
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
  const TaxonRows rows(trees, rooted);
  std::vector<std::vector<Tree>> of_group(groups.size());
  parallel_for(context, groups.size(), [&](std::size_t g) {
    of_group[g] = candidate_trees_of(trees, groups[g], rows, context.serial());
  });
  std::vector<TaxonId> taxon_of_row = rows.taxa();
  taxon_of_row.push_back(kNone);
  std::vector<Tree> candidates;
  for (const std::vector<Tree>& some : of_group) {
    for (const Tree& tree : some) candidates.push_back(relabelled(tree, taxon_of_row));
  }
  std::vector<std::vector<std::vector<Votes>>> votes(groups.size());
  parallel_for(context, groups.size(), [&](std::size_t g) {
    votes[g] = votes_of_group(candidates, trees, groups[g], rows);
  });
  std::vector<SplitTally> tallies;
  std::set<std::vector<TaxonId>> seen;
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    const std::vector<Index> sizes = clade_sizes(candidates[c]);
    std::vector<Index> leaves;
    for (Index node = 0; node < candidates[c].root(); ++node) {
      if (const Node& own = candidates[c].nodes()[node]; own.is_leaf())
        leaves.push_back(rows.row_of(own.taxon));
      SplitTally tally;
      for (const auto& of_trees : votes) {
        const Votes& own = of_trees[c][node];
        tally.frequencies.push_back(own.informative > 0 ? own.agreeing / own.informative : kNA);
        tally.informative.push_back(own.trees);
      }
      if (std::ranges::none_of(tally.frequencies, [&](double share) { return share >= least; }))
        continue;
      tally.side = side_of({leaves.end() - sizes[node], leaves.end()}, rows.taxa(), rooted);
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

std::vector<TaxonMovement> taxon_movements(const TreeSet& trees, Groups groups, bool rooted,
                                           std::size_t step, const Context& context) {
  TaxonRows rows(trees, rooted);
  PathSums all(rows.size());
  Matrix between(rows.size(), rows.size());
  for (const std::vector<Index>& group : groups) {
    context.stop_if_asked();
    const PathSums own = path_sums(trees, group, step, rows);
    for (std::size_t i = 0; i < between.values().size(); ++i) {
      if (own.weights.values()[i] == 0) continue;
      all.weights.values()[i] += own.weights.values()[i];
      all.sums.values()[i] += own.sums.values()[i];
      all.squares.values()[i] += own.squares.values()[i];
      between.values()[i] += std::pow(own.sums.values()[i], 2) / own.weights.values()[i];
    }
  }
  std::vector<TaxonMovement> movements;
  for (std::size_t row = 0; row < rows.taxa().size(); ++row) {
    TaxonMovement sum{rows.taxa()[row], 0, 0};
    double others = 0;
    for (std::size_t other = 0; other < rows.size(); ++other) {
      const auto [j, i] = std::minmax(row, other);
      if (all.weights(i, j) == 0) continue;
      const auto spread = [&, scale =
                                  all.weights(i, j) / std::pow(all.sums(i, j), 2)](double squares) {
        constexpr double kRounding = 1e-12;
        return squares * scale - 1 > kRounding ? std::sqrt(squares * scale - 1) : 0;
      };
      sum.shift += spread(between(i, j));
      sum.instability += spread(all.squares(i, j));
      ++others;
    }
    movements.push_back(
        {sum.taxon, groups.size() > 1 ? sum.shift / others : kNA, sum.instability / others});
  }
  return movements;
}

}  // namespace treeatlas
