#pragma once

#include <algorithm>
#include <vector>

#include "metrics/match_sweep.hpp"
#include "metrics/metrics.hpp"
#include "metrics/pair_matcher.hpp"

namespace treeatlas {

/// The one engine behind every matching distance, for trees on the same taxa.
template <typename Score>
class MatchingDistance final : public Distances {
 public:
  MatchingDistance(std::vector<Clades> trees, PairMatcher<Score> pair, const Context& context)
      : trees_(std::move(trees)),
        splits_(trees_, context),
        leaves_(trees_.front().leaf_count()),
        pair_(std::move(pair)) {
    pair_.set_leaves(leaves_);
    for (const Clades& tree : trees_) {
      most_splits_ = std::max(most_splits_, tree.split_count());
      totals_.push_back(pair_.total(tree));
    }
    is_swept_ = is_worth_sweeping();
  }

  std::size_t size() const override { return trees_.size(); }

  std::size_t tile_side() const override {
    constexpr std::size_t kLeavesPerSide = 40'000;
    return is_swept_ ? std::min<std::size_t>(kLeavesPerSide / leaves_, 256)
                     : std::clamp<std::size_t>(8192 / leaves_, 1, 16);
  }

  void fill(const Tile& tile) const override {
    if (is_swept_ && std::max(tile.rows.size(), tile.cols.size()) >= kFewestTreesSwept) {
      sweep(tile);
      return;
    }
    PairMatcher<Score> pair = pair_;
    tile.fill_with(
        [&](Index a, Index b) { return pair(trees_[std::min(a, b)], trees_[std::max(a, b)]); });
  }

 private:
  /// A sweep's set-up needs trees to repay it.
  static constexpr std::size_t kFewestTreesSwept = 4;

  /// A sweep's memory grows as the square of the leaves. Its rows are as wide as a tree however few
  /// splits are left to match, and its solver does worse than a single pair's on very many.
  bool is_worth_sweeping() const {
    constexpr Index kMostLeaves = 2048;
    if (most_splits_ == 0 || leaves_ > kMostLeaves || size() < kFewestTreesSwept) return false;
    const auto trees = static_cast<double>(size());
    double differing = 0;  // the mean number of splits that one tree has and another lacks
    for (SplitId split = 0; split < splits_.size(); ++split) {
      const double count = splits_.tree_count(split);
      differing += count * (trees - count) / (trees * (trees - 1));
    }
    return Score::kPairsEqualSplits ? differing <= 128 && differing * leaves_ <= 25'000
                                    : differing <= 512;
  }

  void sweep(const Tile& tile) const {
    // The fixed trees come from the shorter side. In an upper triangle they are its columns, so
    // that each meets a leading part of the others.
    const bool cols_fixed = tile.upper_only || tile.cols.size() < tile.rows.size();
    const std::span<const Index> fixed = cols_fixed ? tile.cols : tile.rows;
    const std::span<const Index> swept = cols_fixed ? tile.rows : tile.cols;
    // The rows of a block should stay in the processor's cache.
    constexpr std::size_t kCellsInBlock = 200'000;
    const std::size_t enough_clades =
        std::max<std::size_t>(kCellsInBlock / leaves_, leaves_ + leaves_ / 2);
    MatchSweep sweep(trees_, splits_, most_splits_, Score::kPairsEqualSplits);
    for (const TreeBlock& block : merge_trees(trees_, splits_, swept, enough_clades)) {
      const std::size_t first = tile.upper_only ? block.first + 1 : 0;
      sweep.start(block, fixed.subspan(first));
      for (std::size_t i = first; i < fixed.size(); ++i) {
        const auto store = [&](std::size_t tree, UnitSum sum) {
          const std::size_t j = block.first + tree;
          (cols_fixed ? tile.at(j, i) : tile.at(i, j)) =
              pair_.finish(sum, totals_[fixed[i]] + totals_[swept[j]]);
        };
        const std::size_t end = tile.upper_only ? i : swept.size();
        sweep.match_next(std::min(block.hierarchy.tree_count(), end - block.first), pair_, store);
      }
    }
  }

  std::vector<Clades> trees_;
  SplitTable splits_;
  Index leaves_;
  PairMatcher<Score> pair_;
  Index most_splits_ = 0;
  std::vector<UnitSum> totals_;
  bool is_swept_ = false;
};

template <typename Score>
std::unique_ptr<Distances> prepare_matching(const TreeSet& trees, const MetricOptions& options,
                                            const Context& context) {
  return prepare_either<MatchingDistance<Score>>(
      trees, {.rooted = options.rooted}, PairMatcher<Score>(most_leaves(trees), options.normalize),
      context);
}

template <typename Score>
std::vector<MatchedSplits> spell_out_matching(const TreeSet& trees, const MetricOptions& options) {
  PairMatcher<Score> matcher(most_leaves(trees), false);
  const Score& score = matcher.score();
  return spell_out(trees, options, [&](const Clades& a, const Clades& b) {
    const std::span<const SplitPair> pairs = matcher.match(a, b);
    Matching matching{{pairs.begin(), pairs.end()},
                      [&](Index x) { return static_cast<double>(score.total(x)) * score.unit(); },
                      [&](Index x, Index y, Index p) {
                        return static_cast<double>(score.score(x, y, p)) * score.unit();
                      }};
    if constexpr (requires { score.scale(); }) matching.scale = score.scale();
    return matching;
  });
}

}  // namespace treeatlas
