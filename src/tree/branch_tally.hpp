#pragma once

// All that a set of trees says of each branch of a reference, as sums over the trees. Each tree is
// taken as unrooted, and is cut down to the reference's taxa. Sums are of the trees' weights,
// scaled to a mean of 1. Arrangements are in the order AB|CD, AC|BD, BC|AD.

#include <array>
#include <cstdint>
#include <vector>

#include "tree/reference_branches.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// What one tree says of one branch.
enum class Stance : std::uint8_t {
  kBranch,
  kAWithC,
  kBWithC,
  /// It has none of those, but could be resolved to one.
  kUnresolved,
  /// It contradicts them all.
  kOther,
  /// It lacks one of the four groups or, if there are none, two taxa on each side.
  kSilent,
};

struct BranchTally {
  /// The trees with two taxa on each side, and those of them that have the branch.
  double informative = 0;
  double having = 0;
  std::size_t informative_trees = 0;
  /// Over the informative trees, of 1 less the transfer index over the greatest that it could be.
  double transfer = 0;
  /// The trees that take each stance but the last, by weight and by number.
  std::array<double, 5> stances{};
  std::array<std::size_t, 5> stance_trees{};
  /// Over the decisive trees: each arrangement's share of the tree's quartets, and the square of
  /// the difference between the two rivals' shares.
  std::array<double, 3> quartets{};
  double squared_rival_gaps = 0;
  /// Of the trees with every taxon: those that have the branch, and those that have the commonest
  /// split that contradicts it.
  double whole_having = 0;
  double whole_conflicting = 0;
  /// The smaller side of that split, in the reference's order.
  std::vector<TaxonId> conflict;

  void add_quartets(const std::array<double, 3>& shares, double weight);
  /// Adds `scale` times the other's sums of weights, but for those of the conflict.
  void add_weights(const BranchTally& other, double scale);
};

struct BranchTallies {
  std::vector<BranchTally> branches;
  /// The trees that have every one of the reference's taxa that any tree has.
  double whole = 0;
  std::size_t whole_trees = 0;
  /// A row for each tree, with a stance on each branch.
  std::vector<Stance> stances;
  /// For each tree, the share of its splits and the reference's, on the taxa that both have, that
  /// only one of them has. NA if neither has any.
  std::vector<double> distances;

  Stance stance(std::size_t tree, std::size_t branch) const {
    return stances[tree * branches.size() + branch];
  }
  /// Each tree's stance, as a number.
  std::vector<std::uint8_t> stances_on(std::size_t branch) const;
  std::vector<Index> trees_taking(Stance taken, std::size_t branch) const;
};

/// The trees' weights, scaled to a mean of 1.
std::vector<double> weights_about_one(const TreeSet& trees);

/// The reference is on the trees' `Taxa`, but may have more after those.
BranchTallies tally_branches(const ReferenceBranches& reference, const TreeSet& trees,
                             const Context& context);

/// The same for trees that have several tips of a taxon. The quartets are exact means over all
/// ways to take one tip of each, and the other sums and the distances are means over so many
/// `draws`. A tree's stance is the arrangement with the most of its quartets.
BranchTallies tally_with_several_tips(const ReferenceBranches& reference, const TreeSet& trees,
                                      std::size_t draws, std::uint64_t seed,
                                      const Context& context);

/// A row for each tree, with each arrangement's share of its quartets around a branch that has
/// four groups. NA for a tree that is not decisive.
Matrix quartets_by_tree(const ReferenceBranches& reference, Index branch, const TreeSet& trees,
                        const Context& context);

}  // namespace treeatlas
