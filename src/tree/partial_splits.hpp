#pragma once

// Trees on different taxa have no splits in common to count. The candidates come instead from their
// quartet median, and each is then put to the trees that can speak to it.

#include <cstddef>
#include <span>
#include <vector>

#include "tree/branch_votes.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The taxa that most trees have, up to `kMostTaxaInPartialConsensus`, in increasing order.
std::vector<TaxonId> commonest_taxa(const TreeSet& trees);

/// The trees cut down to these taxa. Those that have none of them, or no weight, are left out.
TreeSet cut_down_to(const TreeSet& trees, std::span<const TaxonId> taxa);

/// The trees with the taxa that they lack put in, each beside its neighbours in the trees' rough
/// quartet median, or in that of the trees least like it if that fits better. No tree has weight 0.
/// Trees of under three taxa are dropped.
TreeSet complete_trees(const TreeSet& trees, bool rooted, const Context& context);

struct Votes {
  double agreeing = 0;
  /// The weight, and the number, of the trees that voted.
  double informative = 0;
  std::size_t trees = 0;

  void add(const BranchVote& vote, double weight) {
    if (vote.choice == BranchVote::Choice::kBranch) agreeing += weight;
    informative += weight;
    ++trees;
  }
};

}  // namespace treeatlas
