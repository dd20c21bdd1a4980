#include "structure/split_census.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <cstdint>
#include <utility>

#include "tree/clades.hpp"

namespace treeatlas {
namespace {

struct SplitTally {
  double weight = 0;
  Index size = 0;
  Index first_tree = 0;
};
using SplitTallies = boost::unordered_flat_map<Fingerprint, SplitTally, Fingerprint::Hash>;

void tally_splits_of_block(const TreeSet& trees, const LeafNumbering& leaves, std::size_t begin,
                           std::size_t end, SplitTallies& tallies) {
  SplitLister lister(leaves);
  for (std::size_t tree = begin; tree < end; ++tree) {
    const double weight = trees.info(tree).weight;
    if (weight <= 0) continue;
    for (const SplitLister::Side& side : lister.splits_of(trees[tree])) {
      const SplitTally unseen{0, side.size, static_cast<Index>(tree)};
      tallies.try_emplace(side.print, unseen).first->second.weight += weight;
    }
  }
}

/// Blocks of trees are tallied in parallel and merged in order, so that threads change no sum.
SplitTallies tally_all_splits(const TreeSet& trees, const LeafNumbering& leaves,
                              const Context& context) {
  constexpr std::size_t kTreesPerBlock = 256;
  const std::size_t round = kTreesPerBlock * context.concurrency();
  std::vector<SplitTallies> blocks(context.concurrency());
  SplitTallies all;
  for (std::size_t first = 0; first < trees.size(); first += round) {
    parallel_blocks(context, std::min(round, trees.size() - first), kTreesPerBlock,
                    [&](std::size_t begin, std::size_t end) {
                      tally_splits_of_block(trees, leaves, first + begin, first + end,
                                            blocks[begin / kTreesPerBlock]);
                    });
    for (SplitTallies& block : blocks) {
      for (const auto& [print, tally] : block) {
        const auto [entry, is_new] = all.try_emplace(print, tally);
        if (!is_new) entry->second.weight += tally.weight;
      }
      block.clear();
    }
  }
  return all;
}

/// Adds the splits that are first seen in this tree, as runs of its order of leaves.
void add_splits_first_in(const Tree& tree, const LeafNumbering& leaves, SplitTallies& wanted,
                         double total, SplitCensus& census) {
  Clades clades;
  CladeBuilder({.rooted = leaves.rooted})
      .build(tree, leaves.leaf_of, static_cast<Index>(leaves.taxa.size()), clades);
  const std::span<const Index> order = census.leaf_orders.emplace_back(std::move(clades.order));
  std::vector<Fingerprint> before(order.size() + 1);
  for (std::size_t i = 0; i < order.size(); ++i)
    (before[i + 1] = before[i]) += leaves.prints[order[i]];
  for (const Clade& clade : clades.splits()) {
    const auto found = wanted.find(before[clade.end] - before[clade.begin]);
    if (found == wanted.end()) continue;
    census.splits.push_back(
        {order.subspan(clade.begin, clade.size()), found->first, found->second.weight / total});
    wanted.erase(found);
  }
}

}  // namespace

LeafNumbering::LeafNumbering(std::vector<TaxonId> leaf_taxa, std::size_t all_taxa, bool is_rooted)
    : taxa(std::move(leaf_taxa)),
      leaf_of(all_taxa, kNone),
      rooted(is_rooted),
      prints(taxa.size() + (rooted ? 1 : 0)) {
  for (Index leaf = 0; leaf < taxa.size(); ++leaf) leaf_of[taxa[leaf]] = leaf;
  for (Index leaf = 0; leaf < size(); ++leaf) prints[leaf] = Fingerprint::of_leaf(leaf);
}

double split_variation(double frequency, std::size_t side, std::size_t leaves) {
  const double p = static_cast<double>(side) / static_cast<double>(leaves);
  const double entropy = -p * std::log2(p) - (1 - p) * std::log2(1 - p);
  return std::max(0.0, frequency * (1 - frequency)) * entropy;
}

SplitLister::SplitLister(const LeafNumbering& leaves) : leaves_(&leaves) {
  for (const Fingerprint print : leaves.prints) all_ += print;
}

std::span<const SplitLister::Side> SplitLister::splits_of(const Tree& tree) {
  const std::span<const Node> nodes = tree.nodes();
  const Index root = tree.root();
  const Index leaves = leaves_->size();
  // Without a root, the two edges at a node with two children are one, so the second is skipped.
  const Index repeated = !leaves_->rooted && tree.root_degree() == 2 ? root - 1 : kNone;
  below_.assign(nodes.size(), {});
  splits_.clear();
  for (Index node = 0; node < root; ++node) {
    Side side = below_[node];
    if (nodes[node].is_leaf()) {
      const Index leaf = leaves_->leaf_of[nodes[node].taxon];
      if (leaf == kNone) continue;
      side = {leaves_->prints[leaf], 1, leaf == leaves - 1};
    } else if (node != repeated && side.size + 2 <= leaves) {
      splits_.push_back(side.has_anchor ? Side{all_ - side.print, leaves - side.size} : side);
    }
    Side& above = below_[nodes[node].parent];
    above.print += side.print;
    above.size += side.size;
    above.has_anchor |= side.has_anchor;
  }
  return splits_;
}

SplitCensus take_split_census(const TreeSet& trees, const LeafNumbering& leaves, double least,
                              const Context& context) {
  double total = 0;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) total += trees.info(tree).weight;

  // The variation is summed in whole units, since that sum does not depend on the hash order.
  constexpr double kUnitsInOne = 0x1p40;
  std::int64_t units = 0;
  std::vector<double> units_at_half(leaves.size());
  for (Index size = 1; size < leaves.size(); ++size)
    units_at_half[size] = kUnitsInOne * split_variation(0.5, size, leaves.size());
  SplitTallies common;
  std::vector<Index> first_trees;
  for (const auto& [print, tally] : tally_all_splits(trees, leaves, context)) {
    const double frequency = tally.weight / total;
    units += std::llround(4 * frequency * (1 - frequency) * units_at_half[tally.size]);
    if (frequency < least - kFrequencyRounding) continue;
    common.emplace(print, tally);
    first_trees.push_back(tally.first_tree);
  }
  std::ranges::sort(first_trees);
  first_trees.erase(std::ranges::unique(first_trees).begin(), first_trees.end());

  SplitCensus census{.variation = static_cast<double>(units) / kUnitsInOne};
  for (const Index tree : first_trees)
    add_splits_first_in(trees[tree], leaves, common, total, census);
  std::ranges::sort(census.splits, {}, [](const CommonSplit& split) {
    return std::pair(split.leaves.size(), split.print);
  });
  return census;
}

}  // namespace treeatlas
