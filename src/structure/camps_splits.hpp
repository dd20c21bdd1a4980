#pragma once

// Which trees have which splits, as the search for camps needs it. All the splits are on one set
// of leaves: the taxa that are compared, in order of name, and then the root of rooted trees.

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::camp_search {

/// Lists of numbers, end to end.
class Lists {
 public:
  void add(Index item) { items_.push_back(item); }
  void end_list() { starts_.push_back(items_.size()); }

  std::size_t size() const { return starts_.size() - 1; }
  std::size_t item_count() const { return items_.size(); }
  std::span<const Index> operator[](std::size_t list) const {
    return {items_.data() + starts_[list], starts_[list + 1] - starts_[list]};
  }
  /// For each number below `count`, the lists that hold it, in increasing order.
  Lists transposed(std::size_t count) const;

 private:
  std::vector<Index> items_;
  std::vector<std::size_t> starts_{0};
};

struct TreeSplits {
  /// One side of a split is `sides[begin]` to `sides[end - 1]`. Nested splits share their leaves.
  struct Side {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  std::vector<TaxonId> taxa;
  bool rooted = false;
  std::vector<Index> sides;
  std::vector<Side> splits;
  /// For each tree, the splits that it has, once they are cut down to its own taxa.
  Lists held;
  /// For each tree, the splits that it cannot speak to, for want of taxa.
  Lists unknown;

  std::size_t leaf_count() const { return taxa.size() + (rooted ? 1 : 0); }
  std::span<const Index> side(Index split) const {
    return std::span(sides).subspan(splits[split].begin, splits[split].end - splits[split].begin);
  }
};

/// Trees on different taxa are compared on at most so many leaves, which fit in a few words.
inline constexpr std::size_t kMostPartialLeaves = 256;

/// Splits whose trees' `counts` sum to under `least` may be left out.
TreeSplits tabulate_splits(const TreeSet& trees, bool rooted, std::span<const double> counts,
                           double least, const Context& context);

/// Fills in a table that has only its taxa, some of which some trees lack.
void add_partial_splits(TreeSplits& table, const TreeSet& trees, std::span<const double> counts,
                        double least, const Context& context);

}  // namespace treeatlas::camp_search
