#include "tree/branch_tally.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "tree/branch_votes.hpp"
#include "tree/leaf_numbering.hpp"
#include "tree/split_table.hpp"
#include "tree/weights.hpp"

namespace treeatlas {
namespace {

/// Each block of trees has sums of its own, which are added in order.
std::size_t trees_per_tally(const TreeSet& trees) {
  constexpr std::size_t kMostBlocks = 32;
  return (trees.size() + kMostBlocks - 1) / kMostBlocks;
}

/// The trees that have all the taxa, whose splits can be counted as they stand.
struct WholeTrees {
  /// The reference's taxa that some tree has, in its order.
  std::vector<TaxonId> taxa;
  /// For each tree, its place among these, or `kNone`.
  std::vector<Index> place_of;
  std::vector<Clades> clades;
  std::optional<SplitTable> splits;
  std::vector<double> split_weights;
  double weight = 0;

  WholeTrees(const ReferenceBranches& reference, const TreeSet& trees,
             std::span<const double> weights, const Context& context)
      : taxa(reference.leaves), place_of(trees.size(), kNone), clades(trees.size()) {
    const std::vector<std::size_t> counts = trees.taxon_counts();
    std::erase_if(taxa, [&](TaxonId id) { return id >= counts.size() || counts[id] == 0; });
    parallel_blocks(context, trees.size(), trees_per_tally(trees),
                    [&](std::size_t begin, std::size_t end) {
                      ReferenceNumbering numbering(reference, counts.size());
                      for (std::size_t tree = begin; tree < end; ++tree) {
                        numbering.assign(trees[tree]);
                        if (numbering.size() == taxa.size() && taxa.size() >= 4)
                          numbering.build_clades(trees[tree], clades[tree]);
                      }
                    });
    for (Index tree = 0, next = 0; tree < trees.size(); ++tree) {
      if (!clades[tree].order.empty()) place_of[tree] = next++;
    }
    std::erase_if(clades, [](const Clades& tree) { return tree.order.empty(); });
    split_weights.resize(splits.emplace(clades, context).size());
    for (Index tree = 0; tree < trees.size(); ++tree) {
      if (place_of[tree] == kNone) continue;
      weight += weights[tree];
      for (const SplitId id : splits->of(place_of[tree])) split_weights[id] += weights[tree];
    }
  }

  std::vector<TaxonId> smaller_side(Index place, Index clade) const {
    const Clades& tree = clades[place];
    std::vector<Index> leaves(std::from_range, tree.leaves_of(tree.clades[clade]));
    std::ranges::sort(leaves);
    if (2 * leaves.size() <= taxa.size()) return pick(taxa, leaves);
    std::vector<Index> others;
    std::ranges::set_difference(all_indices(taxa.size()), leaves, std::back_inserter(others));
    return pick(taxa, others);
  }
};

/// A branch's sums over one block of trees.
struct BlockTally : BranchTally {
  /// Where its commonest conflicting split was first seen, among the whole trees.
  Index conflict_tree = kNone;
  Index conflict_clade = 0;

  void offer_conflict(double weight, Index tree, Index clade) {
    if (weight <= whole_conflicting) return;
    whole_conflicting = weight;
    conflict_tree = tree;
    conflict_clade = clade;
  }
};

/// Adds one tree after another to the sums of a block.
class TreeTeller {
 public:
  TreeTeller(const ReferenceBranches& reference, const TreeSet& trees, const WholeTrees& whole)
      : reference_(&reference),
        whole_(&whole),
        splits_(reference.leaves, false),
        poll_(reference.tree),
        numbering_(reference, trees.taxa().size()) {}

  /// Returns the tree's distance from the reference.
  double add(const Tree& tree, Index place, double weight, std::span<BlockTally> sums,
             std::span<Stance> stances) {
    numbering_.assign(tree);
    if (numbering_.size() < 4) return kNA;
    if (place == kNone) numbering_.build_clades(tree, partial_);
    const Clades& clades = place == kNone ? partial_ : whole_->clades[place];
    place_ = place;
    weight_ = weight;
    fitter_.assign(clades);
    splits_.assign(tree);
    for (const BranchVote& vote : poll_.votes_of(splits_)) {
      const Index branch = reference_->branch_above[vote.node];
      if (reference_->branches[branch].node != vote.node) continue;
      const Stance stance = add_vote(reference_->branches[branch], vote, sums[branch]);
      if (stance == Stance::kSilent) continue;
      stances[branch] = stance;
      sums[branch].stances[std::to_underlying(stance)] += weight;
      ++sums[branch].stance_trees[std::to_underlying(stance)];
    }
    return distance_from_reference(clades);
  }

 private:
  Stance add_vote(const ReferenceBranch& branch, const BranchVote& vote, BlockTally& sums) {
    const bool has_quartets = branch.groups && vote.is_decisive;
    const bool is_silent = branch.groups && !vote.is_decisive;
    sums.informative += weight_;
    ++sums.informative_trees;
    if (vote.choice == BranchVote::Choice::kBranch) {
      sums.having += weight_;
      sums.transfer += weight_;
      sums.whole_having += place_ == kNone ? 0 : weight_;
      sums.quartets[0] += has_quartets ? weight_ : 0;
      return is_silent ? Stance::kSilent : Stance::kBranch;
    }
    if (!has_quartets) {
      const FourRuns runs = numbering_.beside(branch.below);
      const bool is_contradicted = add_fit(runs, false, sums).is_contradicted[runs.own];
      if (is_silent) return Stance::kSilent;
      return is_contradicted ? Stance::kOther : Stance::kUnresolved;
    }
    const ReferenceNumbering::Around around = *numbering_.around(*branch.groups);
    const BranchFit fit = add_fit(around.runs, vote.choice == BranchVote::Choice::kOther, sums);
    if (vote.choice == BranchVote::Choice::kOther) {
      sums.add_quartets(around.in_usual_order(fit.quartets), weight_);
      return std::ranges::contains(fit.is_contradicted, false) ? Stance::kUnresolved
                                                               : Stance::kOther;
    }
    const bool is_first = vote.choice == BranchVote::Choice::kAWithC;
    sums.add_quartets({0, is_first ? 1.0 : 0, is_first ? 0 : 1.0}, weight_);
    return is_first ? Stance::kAWithC : Stance::kBWithC;
  }

  BranchFit add_fit(const FourRuns& runs, bool with_quartets, BlockTally& sums) {
    const BranchFit fit = fitter_.fit(runs, with_quartets);
    const auto& cuts = runs.cuts;
    const Index side = cuts[3] - cuts[0] - (cuts[runs.own + 1] - cuts[runs.own]);
    sums.transfer += weight_ * (1 - fit.transfer / (std::min(side, numbering_.size() - side) - 1));
    if (place_ == kNone) return fit;
    const std::span<const SplitId> ids = whole_->splits->of(place_);
    for (const Index clade : fitter_.conflicts())
      sums.offer_conflict(whole_->split_weights[ids[clade]], place_, clade);
    return fit;
  }

  double distance_from_reference(const Clades& tree) {
    Clades& reference = place_ == kNone ? partial_reference_ : whole_reference_;
    if (place_ == kNone || reference.order.empty())
      numbering_.build_clades(reference_->tree, reference);
    const auto own =
        static_cast<double>(std::ranges::count(matcher_.match(reference, tree), kNone));
    const double shared = tree.split_count() - own;
    const double both = tree.split_count() + reference.split_count();
    return both > 0 ? (both - 2 * shared) / both : kNA;
  }

  const ReferenceBranches* reference_;
  const WholeTrees* whole_;
  RestrictedSplits splits_;
  BranchPoll poll_;
  ReferenceNumbering numbering_;
  BranchFitter fitter_;
  SplitMatcher matcher_;
  Clades partial_;
  Clades partial_reference_;
  Clades whole_reference_;
  /// Of the tree at hand.
  Index place_ = kNone;
  double weight_ = 1;
};

}  // namespace

void BranchTally::add_quartets(const std::array<double, 3>& shares, double weight) {
  for (Index k = 0; k < 3; ++k) quartets[k] += weight * shares[k];
  squared_rival_gaps += weight * (shares[1] - shares[2]) * (shares[1] - shares[2]);
}

void BranchTally::add_weights(const BranchTally& other, double scale) {
  informative += scale * other.informative;
  having += scale * other.having;
  transfer += scale * other.transfer;
  for (std::size_t i = 0; i < stances.size(); ++i) stances[i] += scale * other.stances[i];
  for (std::size_t i = 0; i < quartets.size(); ++i) quartets[i] += scale * other.quartets[i];
  squared_rival_gaps += scale * other.squared_rival_gaps;
  whole_having += scale * other.whole_having;
}

std::vector<double> weights_about_one(const TreeSet& trees) {
  std::vector<double> weights(trees.size(), 1);
  const std::vector<double> given = weights_of(trees);
  if (first_unequal_weight(trees) == kNone) return weights;
  const double mean = std::reduce(given.begin(), given.end()) / static_cast<double>(given.size());
  std::ranges::transform(given, weights.begin(), [&](double weight) { return weight / mean; });
  return weights;
}

std::vector<std::uint8_t> BranchTallies::stances_on(std::size_t branch) const {
  std::vector<std::uint8_t> series(distances.size());
  for (std::size_t tree = 0; tree < series.size(); ++tree)
    series[tree] = std::to_underlying(stance(tree, branch));
  return series;
}

std::vector<Index> BranchTallies::trees_taking(Stance taken, std::size_t branch) const {
  std::vector<Index> trees = all_indices(distances.size());
  std::erase_if(trees, [&](Index tree) { return stance(tree, branch) != taken; });
  return trees;
}

BranchTallies tally_branches(const ReferenceBranches& reference, const TreeSet& trees,
                             const Context& context) {
  const std::vector<double> weights = weights_about_one(trees);
  const WholeTrees whole(reference, trees, weights, context);
  const std::size_t count = reference.branches.size();
  BranchTallies found{.whole = whole.weight,
                      .whole_trees = whole.clades.size(),
                      .stances = std::vector(trees.size() * count, Stance::kSilent),
                      .distances = std::vector(trees.size(), kNA)};
  const std::size_t block = trees_per_tally(trees);
  std::vector<std::vector<BlockTally>> blocks((trees.size() + block - 1) / block);
  const auto tally_block = [&](std::size_t begin, std::size_t end) {
    std::vector<BlockTally>& sums = blocks[begin / block];
    sums.resize(count);
    TreeTeller teller(reference, trees, whole);
    for (std::size_t tree = begin; tree < end; ++tree) {
      found.distances[tree] = teller.add(trees[tree], whole.place_of[tree], weights[tree], sums,
                                         std::span(found.stances).subspan(tree * count, count));
    }
  };
  parallel_blocks(context, trees.size(), block, tally_block, "scoring the branches");
  for (std::size_t branch = 0; branch < count; ++branch) {
    BlockTally sum;
    for (const std::vector<BlockTally>& sums : blocks) {
      const BlockTally& more = sums[branch];
      sum.add_weights(more, 1);
      sum.informative_trees += more.informative_trees;
      for (std::size_t i = 0; i < sum.stances.size(); ++i)
        sum.stance_trees[i] += more.stance_trees[i];
      sum.offer_conflict(more.whole_conflicting, more.conflict_tree, more.conflict_clade);
    }
    if (sum.conflict_tree != kNone)
      sum.conflict = whole.smaller_side(sum.conflict_tree, sum.conflict_clade);
    found.branches.push_back(std::move(sum));
  }
  return found;
}

}  // namespace treeatlas
