#pragma once

// The splits of a set of trees, kept up to date as taxa are dropped, with no tree being pruned.
// Two splits become one when they differ by just what is dropped, and the trees that have the new
// split are those that had either (Aberer, Krompass & Stamatakis 2013).
//
// Leaves are numbered in the order of their names. As in `Clades`, the last is the anchor, which is
// the root of rooted trees, and a split is known by its side without the anchor.

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "tree/clade_counts.hpp"
#include "tree/rogue_scores.hpp"

namespace treeatlas {

class ShrinkingSplits {
 public:
  struct Split {
    Fingerprint print;
    /// Of the weight of all the trees.
    double share = 0;
    /// The leaves left on its side, or 0 once it has become trivial or merged into another.
    Index size = 0;
    /// The least and greatest keys of those leaves. A taxon and all the agreed clades around it
    /// have one key, so two splits that differ by any of them share one of these two.
    Index least_key = 0;
    Index greatest_key = 0;
    /// Its leaves are those left at the positions `begin` to `end - 1` of this tree.
    Index tree = 0;
    Index begin = 0;
    Index end = 0;
  };

  /// Every tree has all the `taxa`, which are in the order of their names, and its other taxa are
  /// ignored. The trees have some weight.
  ShrinkingSplits(const TreeSet& trees, std::vector<TaxonId> taxa, bool rooted,
                  const Context& context);

  std::span<const Split> splits() const { return splits_; }
  /// The split with this side, or `kNone`.
  Index find(Fingerprint print) const;
  /// The trees that have the split, in order.
  std::span<const Index> trees_with(Index split) const { return trees_with_[split]; }
  /// Each tree's share of the weight.
  std::span<const double> tree_shares() const { return shares_; }
  /// The share of the trees that have either split.
  double share_of_either(Index first, Index second) const;
  /// The leaves of one tree from left to right, dropped ones included.
  std::span<const Index> order(Index tree) const {
    return std::span(orders_->leaves).subspan(std::size_t{tree} * leaves_, leaves_);
  }
  bool has_leaf(const Split& split, Index leaf) const {
    const Index position = orders_->positions[leaf * shares_.size() + split.tree];
    return position - split.begin < split.end - split.begin;
  }
  /// The leaves left on the split's side, or else on the anchor's, in increasing order.
  std::vector<Index> leaves_of(const Split& split, bool with_anchor) const;

  /// How many leaves there were at first, and how many are left, counting a root as one.
  Index leaves() const { return leaves_; }
  Index leaves_left() const { return leaves_left_; }
  Index anchor() const { return leaves_ - 1; }
  Index key_count() const { return 4 * leaves_; }
  Fingerprint print_of_all() const { return all_; }
  TaxonId taxon(Index leaf) const { return taxa_[leaf]; }
  /// What may be dropped: each taxon that is left, and what is left of each small agreed clade.
  const std::vector<std::vector<Index>>& droppable() const { return droppable_; }

  /// The majority consensus of the taxa that are left, with supports as labels.
  Tree majority_tree() const;

  /// Takes time in proportion to the number of splits. The `leaf` is not the anchor.
  void drop(Index leaf);

 private:
  struct LeafOrders {
    /// A row for each tree.
    std::vector<Index> leaves;
    /// The inverse, with a row for each leaf.
    std::vector<Index> positions;
  };

  class TreeReader;

  void add_tree(Index tree, const TreeReader& reader);
  void find_droppable(bool rooted);
  void find_keys();
  void renew_keys(Split& split) const;
  void merge(Index from, Index into);

  std::vector<TaxonId> taxa_;
  Index leaves_;
  Index leaves_left_;
  Fingerprint all_;
  std::vector<double> shares_;
  /// No drop changes these, so copies share them.
  std::shared_ptr<LeafOrders> orders_;
  /// For each leaf, or `kNone` once it is dropped.
  std::vector<Index> keys_;
  std::vector<Split> splits_;
  std::vector<std::vector<Index>> trees_with_;
  CladeMap<Index> split_of_;
  std::vector<std::vector<Index>> droppable_;
};

}  // namespace treeatlas
