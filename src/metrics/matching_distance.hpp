#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "match_sweep.hpp"
#include "metrics.hpp"

namespace treeatlas {

/// The one engine behind every matching distance, for trees on the same taxa.
template <typename Score>
class MatchingDistance final : public Distances {
 public:
  MatchingDistance(const TreeSet& trees, const MetricOptions& options, const Context& context)
      : normalize_(options.normalize),
        trees_(clades_of(trees, {.rooted = options.rooted}, context)),
        splits_(trees_, context),
        leaves_(trees_.empty() ? 1 : trees_.front().leaf_count()),
        score_(score_for(leaves_)),
        scale_(score_.total(leaves_ / 2)) {
    for (const Clades& tree : trees_) {
      most_splits_ = std::max(most_splits_, tree.split_count());
      UnitSum total = 0;
      for (const Clade& split : tree.splits()) total += score_.total(split.size());
      totals_.push_back(total);
    }
    if (most_splits_ > 0 && leaves_ <= kMostLeavesSwept && size() >= kFewestTreesSwept) {
      compatible_.emplace(score_, scale_, leaves_);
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
    PairMatcher<Score> matcher(score_);
    for (std::size_t row = 0; row < tile.rows.size(); ++row) {
      for (std::size_t col = tile.first_col(row); col < tile.cols.size(); ++col) {
        const Index a = tile.rows[row];
        const Index b = tile.cols[col];
        tile.at(row, col) = value(matcher.distance(trees_[a], trees_[b]), a, b);
      }
    }
  }

 private:
  /// A sweep's memory grows as the square of the leaves, and its set-up needs trees to repay it.
  static constexpr Index kMostLeavesSwept = 2048;
  static constexpr std::size_t kFewestTreesSwept = 4;

  static Score score_for(Index leaves) {
    Score score(leaves);
    score.set_leaves(leaves);
    return score;
  }

  double value(UnitSum distance, Index a, Index b) const {
    if (distance == 0) return 0;
    return normalize_ ? to_double(distance) / to_double(totals_[a] + totals_[b])
                      : to_double(distance) * score_.unit();
  }

  static double to_double(UnitSum sum) {
    return static_cast<double>(static_cast<std::int64_t>(sum >> 32U)) * 0x1p32 +
           static_cast<double>(static_cast<std::uint32_t>(sum));
  }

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
    const auto cost = [this](Index x, Index y, Index p) { return scale_(score_.score(x, y, p)); };
    const auto distance = [this](Index x, Index y, Index p) {
      return pairing_distance(score_, x, y, p);
    };

    SweepProblem problem(*compatible_, most_splits_, Score::kPairsEqualSplits);
    for (std::size_t i = 0; i < fixed.size(); ++i) {
      const std::span<float> prices = problem.set_tree(trees_[fixed[i]], splits_.of(fixed[i]));
      for (std::size_t j = 0; j < prices.size(); ++j) {
        prices[j] = static_cast<float>(starting_price(score_, scale_, problem.column_sizes()[j]));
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
              value(problem.match(t, distance), fixed[i], swept[j]);
        }
      }
    }
  }

  bool normalize_;
  std::vector<Clades> trees_;
  SplitTable splits_;
  Index leaves_;
  Score score_;
  CostScale scale_;
  Index most_splits_ = 0;
  std::vector<UnitSum> totals_;
  /// Present if the trees are swept.
  std::optional<CompatibleCostTable> compatible_;
};

}  // namespace treeatlas
