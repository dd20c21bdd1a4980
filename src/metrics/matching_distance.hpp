#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "metrics/match_sweep.hpp"
#include "metrics/metrics.hpp"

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
    if (most_splits_ > 0 && leaves_ <= kMostLeavesSwept && size() >= kFewestTreesSwept) {
      compatible_.emplace(pair_.score(), cost_scale(), leaves_);
    }
  }

  std::size_t size() const override { return trees_.size(); }

  std::size_t tile_side() const override {
    constexpr std::size_t kLeavesPerSide = 1U << 15U;
    return compatible_ ? std::min<std::size_t>(kLeavesPerSide / leaves_, 256) : 1;
  }

  void fill(const Tile& tile) const override {
    if (compatible_ && std::max(tile.rows.size(), tile.cols.size()) >= kFewestTreesSwept) {
      sweep(tile);
      return;
    }
    PairMatcher<Score> pair = pair_;
    tile.fill_with([&](Index a, Index b) { return pair(trees_[a], trees_[b]); });
  }

 private:
  /// A sweep's memory grows as the square of the leaves, and its set-up needs trees to repay it.
  static constexpr Index kMostLeavesSwept = 2048;
  static constexpr std::size_t kFewestTreesSwept = 4;

  CostScale cost_scale() const { return CostScale(pair_.score().total(leaves_ / 2)); }

  void sweep(const Tile& tile) const {
    constexpr std::size_t kBlockBytes = 2U << 20U;
    // The fixed trees come from the shorter side. In an upper triangle they are its columns, so
    // that each meets a leading part of the others.
    const bool cols_fixed = tile.upper_only || tile.cols.size() < tile.rows.size();
    const std::span<const Index> fixed = cols_fixed ? tile.cols : tile.rows;
    const std::span<const Index> swept = cols_fixed ? tile.rows : tile.cols;
    const std::size_t enough_clades = std::max<std::size_t>(
        kBlockBytes / SweepProblem::bytes_per_clade(most_splits_), 4 * std::size_t{leaves_});
    const std::vector<TreeBlock> blocks = merge_trees(trees_, splits_, swept, enough_clades);
    const Score& score = pair_.score();
    const CostScale scale = cost_scale();
    const auto cost = [&](Index x, Index y, Index p) { return scale(score.score(x, y, p)); };
    const auto distance = [&](Index x, Index y, Index p) {
      return pairing_distance(score, x, y, p);
    };

    SweepProblem problem(*compatible_, most_splits_, Score::kPairsEqualSplits);
    for (std::size_t i = 0; i < fixed.size(); ++i) {
      const std::span<float> prices = problem.set_tree(trees_[fixed[i]], splits_.of(fixed[i]));
      for (std::size_t j = 0; j < prices.size(); ++j) {
        prices[j] = static_cast<float>(starting_price(score, scale, problem.column_sizes()[j]));
      }
      const std::size_t end = tile.upper_only ? i : swept.size();
      for (const TreeBlock& block : blocks) {
        if (block.first >= end) break;
        problem.set_block(block);
        for (std::size_t t = 0; t < std::min(block.hierarchy.tree_count(), end - block.first);
             ++t) {
          const std::size_t j = block.first + t;
          problem.find_rows(t, cost);
          (cols_fixed ? tile.at(j, i) : tile.at(i, j)) =
              pair_.finish(problem.match(t, distance), totals_[fixed[i]] + totals_[swept[j]]);
        }
      }
    }
  }

  std::vector<Clades> trees_;
  SplitTable splits_;
  Index leaves_;
  PairMatcher<Score> pair_;
  Index most_splits_ = 0;
  std::vector<UnitSum> totals_;
  /// Present if the trees are swept.
  std::optional<CompatibleCostTable> compatible_;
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
