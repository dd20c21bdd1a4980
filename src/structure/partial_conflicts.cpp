#include "structure/partial_conflicts.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <functional>
#include <memory>
#include <utility>

#include "tree/consensus.hpp"
#include "tree/partial_splits.hpp"

namespace treeatlas {
namespace {

/// A split that a tenth of all trees have is all but sure to be in a twentieth of so many.
constexpr std::size_t kMostSuggestingTrees = 512;
/// Half of `kCommonFrequency`, since completing a tree favours the guide over its rivals.
constexpr double kCandidateFrequency = 0.05;
/// With fewer trees than this behind a conflict, one or two would make a split common.
constexpr std::size_t kFewestSpeakingTrees = 20;
/// A taxon takes part if it is in this share of as many trees as the median taxon is. A rarer one
/// would leave few trees to speak to any conflict in which it is a part.
constexpr double kLeastTaxonPresence = 0.25;

using SuggestingBits = std::bitset<kMostSuggestingTrees>;

/// The suggesting trees with their leaves' numbers for taxa, so that names decide all ties.
TreeSet suggesting_trees_by_leaf(const TreeSet& trees, const SuggestingTrees& suggesting,
                                 const LeafNumbering& leaves) {
  auto names = std::make_shared<Taxa>();
  for (std::size_t leaf = 0; leaf < leaves.taxa.size(); ++leaf) names->intern(std::to_string(leaf));
  TreeSet sample(names);
  for (std::size_t i = 0; i < suggesting.trees.size(); ++i) {
    const Tree& tree = trees[suggesting.trees[i]];
    const auto has_leaf = [&](const Node& node) {
      return node.is_leaf() && leaves.leaf_of[node.taxon] != kNone;
    };
    if (std::ranges::any_of(tree.nodes(), has_leaf))
      sample.add(relabelled(tree, leaves.leaf_of), {.weight = suggesting.weights[i]});
  }
  return sample;
}

/// Narrows the suggested splits down to those that the trees bear out.
class CandidateSieve {
 public:
  CandidateSieve(std::vector<CommonSplit> suggested, const TreeSet& sample, Index leaves)
      : splits_(std::move(suggested)),
        leaves_(leaves),
        fewest_(std::min(kFewestSpeakingTrees, (sample.size() + 2) / 3)),
        trees_with_leaf_(leaves) {
    for (std::size_t tree = 0; tree < sample.size(); ++tree) {
      for (const TaxonId leaf : sample[tree].taxa()) trees_with_leaf_[leaf].set(tree);
    }
    if (leaves > sample.taxa().size()) trees_with_leaf_.back().set();
  }

  /// Drops the rarest splits of each block until enough trees have a taxon in its every part.
  void shrink_unspoken_blocks() {
    for (bool has_changed = true; has_changed;) {
      const BlockTree tree =
          join_split_blocks(splits_, find_split_blocks(splits_, leaves_), leaves_);
      std::vector<bool> goes(splits_.size());
      const std::vector<std::size_t> speaking = count_speaking_trees(tree);
      for (std::size_t i = 0; i < speaking.size(); ++i) {
        if (speaking[i] < fewest_) set_rarest_aside(tree.junctions[i].splits, goes);
      }
      has_changed = drop(goes);
    }
  }

  /// Counts the splits in the `trees`, and drops those that prove too rare, until none does.
  CountedBlocks count(const TreeSet& trees, const LeafNumbering& leaves, const Context& context) {
    while (true) {
      drop_rivals_of_set_aside();
      CountedBlocks counted{.census = {.splits = splits_}};
      counted.tree = join_split_blocks(splits_, find_split_blocks(splits_, leaves_), leaves_);
      counted.junctions =
          count_partial_arrangements(trees, leaves, counted.census.splits, counted.tree, context);
      std::vector<bool> goes;
      goes.reserve(splits_.size());
      for (const CommonSplit& split : counted.census.splits)
        goes.push_back(split.frequency < kCommonFrequency - kFrequencyRounding);
      for (const Index split : counted.tree.lone_split) {
        if (split != kNone) goes[split] = !is_majority(counted.census.splits[split].frequency);
      }
      if (!drop(goes)) return counted;
    }
  }

  /// With their frequencies in the completed trees.
  const std::vector<CommonSplit>& splits() const { return splits_; }

 private:
  std::vector<std::size_t> count_speaking_trees(const BlockTree& tree) const {
    std::vector<SuggestingBits> below = trees_with_leaf_;
    below.resize(tree.parent.size());
    std::vector<SuggestingBits> in_two_children(below.size());
    for (Index node = 0; node + 1 < below.size(); ++node) {
      if (node == leaves_ - 1) continue;
      in_two_children[tree.parent[node]] |= below[tree.parent[node]] & below[node];
      below[tree.parent[node]] |= below[node];
    }
    std::vector<SuggestingBits> above(below.size(), trees_with_leaf_.back());
    for (std::size_t node = below.size() - 1; node-- > leaves_;) {
      const Index parent = tree.parent[node];
      above[node] = above[parent] | in_two_children[parent] | (below[parent] & ~below[node]);
    }
    std::vector<std::size_t> counts;
    for (const BlockTree::Junction& junction : tree.junctions) {
      SuggestingBits speaking = above[junction.node];
      for (const Index part : junction.parts) speaking &= below[part];
      counts.push_back(speaking.count());
    }
    return counts;
  }

  /// A tenth of the block goes at a time, which keeps the rounds few.
  void set_rarest_aside(std::vector<Index> block, std::vector<bool>& goes) {
    std::ranges::stable_sort(block, {}, [&](Index split) { return splits_[split].frequency; });
    block.resize(1 + block.size() / 10);
    for (const Index split : block) {
      goes[split] = true;
      if (splits_[split].frequency >= kCommonFrequency) set_aside_.push_back(splits_[split]);
    }
  }

  /// A split is not agreed just because its rival could not be counted.
  void drop_rivals_of_set_aside() {
    if (set_aside_.empty()) return;
    std::vector<CommonSplit> all = splits_;
    all.insert(all.end(), set_aside_.begin(), set_aside_.end());
    std::ranges::stable_sort(all, {}, [](const CommonSplit& split) { return split.leaves.size(); });
    std::vector<Fingerprint> unrivalled;
    for (const SplitBlock& block : find_split_blocks(all, leaves_)) {
      if (block.splits.size() == 1) unrivalled.push_back(all[block.splits.front()].print);
    }
    std::ranges::sort(unrivalled);
    std::vector<bool> goes(splits_.size());
    for (const SplitBlock& block : find_split_blocks(splits_, leaves_)) {
      const Index split = block.splits.front();
      goes[split] =
          block.splits.size() == 1 && !std::ranges::binary_search(unrivalled, splits_[split].print);
    }
    drop(goes);
  }

  bool drop(const std::vector<bool>& goes) {
    std::size_t kept = 0;
    for (std::size_t split = 0; split < goes.size(); ++split) {
      if (!goes[split]) splits_[kept++] = splits_[split];
    }
    splits_.resize(kept);
    return kept < goes.size();
  }

  std::vector<CommonSplit> splits_;
  std::vector<CommonSplit> set_aside_;
  Index leaves_;
  std::size_t fewest_;
  std::vector<SuggestingBits> trees_with_leaf_;
};

double variation_of_splits(std::span<const CommonSplit> splits, Index leaves) {
  double sum = 0;
  for (const CommonSplit& split : splits)
    sum += split_variation(split.frequency, split.leaves.size(), leaves);
  return sum;
}

double share_of_taxa_present(const TreeSet& trees) {
  double present = 0;
  double all = 0;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    present += trees.info(i).weight * static_cast<double>(trees[i].leaf_count());
    all += trees.info(i).weight * static_cast<double>(trees.taxa().size());
  }
  return present / all;
}

}  // namespace

SuggestingTrees choose_suggesting_trees(const TreeSet& trees) {
  SuggestingTrees all;
  double total = 0;
  for (Index tree = 0; tree < trees.size(); ++tree) {
    if (trees.info(tree).weight <= 0 || trees[tree].leaf_count() < 3) continue;
    all.trees.push_back(tree);
    total += all.weights.emplace_back(trees.info(tree).weight);
  }
  if (all.trees.size() <= kMostSuggestingTrees) return all;

  // One tree is drawn from each equal stretch of the weight. A fixed step could keep time with a
  // pattern in the file, so the place within the stretch varies.
  SuggestingTrees sample{.weights = std::vector<double>(kMostSuggestingTrees, 1)};
  RandomStream random(kDefaultSeed, 0);
  std::size_t next = 0;
  double passed = 0;
  for (std::size_t i = 0; i < kMostSuggestingTrees; ++i) {
    const double target =
        total * (static_cast<double>(i) + random.uniform()) / kMostSuggestingTrees;
    while (next + 1 < all.trees.size() && passed + all.weights[next] <= target)
      passed += all.weights[next++];
    sample.trees.push_back(all.trees[next]);
  }
  return sample;
}

std::vector<TaxonId> well_sampled_taxa(const TreeSet& trees, const SuggestingTrees& suggesting,
                                       std::vector<TaxonId> taxa) {
  std::vector<double> presence(trees.taxa().size());
  for (const Index tree : suggesting.trees) {
    for (const Node& node : trees[tree].nodes()) {
      if (node.is_leaf()) ++presence[node.taxon];
    }
  }
  std::vector<TaxonId> ranked = taxa;
  std::ranges::stable_sort(ranked, std::greater{}, [&](TaxonId taxon) { return presence[taxon]; });
  const double least = std::max(1.0, kLeastTaxonPresence * presence[ranked[ranked.size() / 2]]);
  for (std::size_t i = kMostTaxaInPartialConsensus; i < ranked.size(); ++i) presence[ranked[i]] = 0;
  std::erase_if(taxa, [&](TaxonId taxon) { return presence[taxon] < least; });
  return taxa;
}

CountedBlocks count_partial_blocks(const TreeSet& trees, const SuggestingTrees& suggesting,
                                   const LeafNumbering& leaves, const Context& context) {
  const TreeSet sample = suggesting_trees_by_leaf(trees, suggesting, leaves);
  const LeafNumbering sample_leaves(all_indices(leaves.taxa.size()), leaves.taxa.size(),
                                    leaves.rooted);
  SplitCensus suggested = take_split_census(complete_trees(sample, leaves.rooted, context),
                                            sample_leaves, kCandidateFrequency, context);
  CandidateSieve sieve(suggested.splits, sample, leaves.size());
  sieve.shrink_unspoken_blocks();
  CountedBlocks counted = sieve.count(trees, leaves, context);

  // The variation of the splits that were not counted is known only from the completed trees. A
  // taxon that was put in never strays, so the others stand for it.
  const double uncounted =
      (suggested.variation - variation_of_splits(sieve.splits(), leaves.size())) /
      share_of_taxa_present(sample);
  counted.census.variation =
      std::max(0.0, uncounted) + variation_of_splits(counted.census.splits, leaves.size());
  counted.census.leaf_orders = std::move(suggested.leaf_orders);
  return counted;
}

}  // namespace treeatlas
