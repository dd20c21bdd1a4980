#pragma once

// A metric has two forms: a `Distances` that prepares a whole set of trees on the same taxa, and a
// function object that compares the `Clades` of any two. The second serves trees whose taxa
// differ, where nothing about a split holds from one pair to the next.

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "tree/clades.hpp"
#include "treeatlas/metrics/registry.hpp"

namespace treeatlas {

/// Masks the splits of two trees down to the taxa that both have, in one pass over each and with
/// no allocation once it has seen the largest.
class PairMask {
 public:
  PairMask(std::size_t taxa, CladeOptions options);

  /// Each tree comes with its `Tree::taxa`. Returns false if they share too few.
  bool apply(const Tree& a, std::span<const TaxonId> a_taxa, const Tree& b,
             std::span<const TaxonId> b_taxa);

  const Clades& first() const { return first_; }
  const Clades& second() const { return second_; }
  /// The taxon of each leaf, the root aside.
  std::span<const TaxonId> shared() const { return shared_; }

 private:
  CladeBuilder builder_;
  std::size_t fewest_;
  std::vector<Index> leaf_of_;
  std::vector<TaxonId> shared_;
  Clades first_;
  Clades second_;
};

/// Compares each pair on its shared taxa with a copy of `pair`.
template <typename Pair>
class SharedTaxaDistance final : public Distances {
 public:
  SharedTaxaDistance(TreeSet trees, CladeOptions options, Pair pair)
      : trees_(std::move(trees)),
        options_(options),
        pair_(std::move(pair)),
        leaves_(most_leaves(trees_)) {
    for (const Tree& tree : trees_.trees()) taxa_.push_back(tree.taxa());
  }

  std::size_t size() const override { return trees_.size(); }
  std::size_t tile_side() const override { return std::clamp<std::size_t>(4096 / leaves_, 1, 64); }

  void fill(const Tile& tile) const override {
    PairMask mask(trees_.taxa().size(), options_);
    Pair pair = pair_;
    tile.fill_with([&](Index a, Index b) {
      if (a == b) return 0.0;
      return mask.apply(trees_[a], taxa_[a], trees_[b], taxa_[b])
                 ? pair(mask.first(), mask.second())
                 : kNA;
    });
  }

 private:
  TreeSet trees_;
  CladeOptions options_;
  Pair pair_;
  Index leaves_;
  std::vector<std::vector<TaxonId>> taxa_;
};

/// `Whole(clades, pair, context)` if the trees all have the same taxa, and otherwise `pair`.
template <typename Whole, typename Pair>
std::unique_ptr<Distances> prepare_either(const TreeSet& trees, CladeOptions options, Pair pair,
                                          const Context& context) {
  if (trees.size() > 0 && trees.all_have_same_taxa()) {
    return std::make_unique<Whole>(clades_of(trees, options, context), std::move(pair), context);
  }
  return std::make_unique<SharedTaxaDistance<Pair>>(trees, options, std::move(pair));
}

}  // namespace treeatlas
