// Estabrook, McMorris & Meacham (1985): of all quartets of leaves, 1 for each that the trees
// resolve differently and 1/2 for each that only one resolves. Normalised by the number of
// quartets.
//
// Small trees are swept many at a time by `QuartetCounter`, which is quadratic but in SIMD. Large
// ones go a pair at a time to `QuartetCrossings`.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "metrics/hierarchies.hpp"
#include "metrics/metrics.hpp"
#include "metrics/quartet_crossings.hpp"
#include "metrics/shared_taxa.hpp"
#include "numeric/quartets.hpp"

namespace treeatlas {
namespace {

std::uint64_t pairs(std::uint64_t leaves) { return leaves * (leaves - 1) / 2; }

/// A resolved quartet ab|cd has two nodes at which one pair is in one branch and the other pair
/// is in two others.
std::uint64_t resolved_quartets(const Clades& tree) {
  const Index leaves = tree.leaf_count();
  std::uint64_t twice = 0;
  for (const Clade& clade : tree.clades) {
    const auto for_each_branch = [&](const auto& visit) {
      visit(leaves - clade.size());
      for (const Index child : tree.children_of(clade)) {
        visit(child < leaves ? 1 : tree.clades[child - leaves].size());
      }
    };
    std::uint64_t within = 0;
    for_each_branch([&](Index size) { within += pairs(size); });
    for_each_branch([&](Index size) {
      twice += pairs(size) * (pairs(leaves - size) - (within - pairs(size)));
    });
  }
  return twice / 2;
}

class QuartetPair {
 public:
  explicit QuartetPair(bool normalize) : normalize_(normalize) {}

  double finish(double distance, Index leaves) const {
    if (!normalize_ || distance == 0) return distance;
    const std::uint64_t quartets = pairs(leaves) * pairs(leaves - 2) / 6;
    return distance / static_cast<double>(quartets);
  }

  double from_shared(std::uint64_t resolved_in_each, std::uint64_t shared, Index leaves) const {
    return finish(static_cast<double>(resolved_in_each - 2 * shared) / 2, leaves);
  }

  double operator()(const Clades& a, const Clades& b) {
    if (a.leaf_count() > QuartetCounter::kMostLeaves)
      return finish(crossings_.distance(a, b), a.leaf_count());
    make_hierarchy(a, first_);
    make_hierarchy(b, second_);
    return from_shared(resolved_quartets(a) + resolved_quartets(b),
                       counter_.count_shared(first_, second_).front(), a.leaf_count());
  }

 private:
  bool normalize_;
  Hierarchy first_;
  Hierarchy second_;
  QuartetCounter counter_;
  QuartetCrossings crossings_;
};

class LargeQuartets final : public Distances {
 public:
  LargeQuartets(std::vector<Clades> trees, QuartetPair pair, const Context& /*context*/)
      : pair_(std::move(pair)), trees_(std::move(trees)) {}

  std::size_t size() const override { return trees_.size(); }

  std::size_t tile_side() const override {
    constexpr std::size_t kLeavesPerSide = 1U << 13U;
    return std::max<std::size_t>(kLeavesPerSide / trees_.front().leaf_count(), 1);
  }

  void fill(const Tile& tile) const override {
    QuartetPair pair = pair_;
    tile.fill_with([&](Index a, Index b) { return pair(trees_[a], trees_[b]); });
  }

 private:
  QuartetPair pair_;
  std::vector<Clades> trees_;
};

class SweptQuartets final : public Distances {
 public:
  SweptQuartets(std::vector<Clades> trees, QuartetPair pair, const Context& context)
      : pair_(std::move(pair)),
        trees_(std::move(trees)),
        nodes_(trees_, context, SplitTable::Identity::kNode) {
    for (const Clades& tree : trees_) resolved_.push_back(resolved_quartets(tree));
  }

  std::size_t size() const override { return trees_.size(); }

  std::size_t tile_side() const override {
    constexpr std::size_t kLeavesPerSide = 1U << 15U;
    return std::clamp<std::size_t>(kLeavesPerSide / trees_.front().leaf_count(), 1, 256);
  }

  void fill(const Tile& tile) const override {
    constexpr std::size_t kEnoughRowClades = 3000;
    constexpr std::size_t kEnoughColumnClades = 6000;
    const auto row_blocks = merge_trees(trees_, nodes_, tile.rows, kEnoughRowClades);
    QuartetCounter counter;
    for (const TreeBlock& cols : merge_trees(trees_, nodes_, tile.cols, kEnoughColumnClades)) {
      const std::size_t width = cols.hierarchy.tree_count();
      for (const TreeBlock& rows : row_blocks) {
        if (tile.first_col(rows.first) >= cols.first + width) continue;
        const auto shared = counter.count_shared(rows.hierarchy, cols.hierarchy);
        for (std::size_t i = 0; i < shared.size(); ++i) {
          const std::size_t row = rows.first + i / width;
          const std::size_t col = cols.first + i % width;
          tile.at(row, col) =
              pair_.from_shared(resolved_[tile.rows[row]] + resolved_[tile.cols[col]], shared[i],
                                cols.hierarchy.leaf_count);
        }
      }
    }
  }

 private:
  QuartetPair pair_;
  std::vector<Clades> trees_;
  SplitTable nodes_;
  std::vector<std::uint64_t> resolved_;
};

}  // namespace

std::unique_ptr<Distances> prepare_quartet(const TreeSet& trees, const MetricOptions& options,
                                           const Context& context) {
  const bool is_large = most_leaves(trees) + (options.rooted ? 1 : 0) > QuartetCounter::kMostLeaves;
  const auto prepare = is_large ? prepare_either<LargeQuartets, QuartetPair>
                                : prepare_either<SweptQuartets, QuartetPair>;
  return prepare(trees, {.rooted = options.rooted}, QuartetPair(options.normalize), context);
}

}  // namespace treeatlas
