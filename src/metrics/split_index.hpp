#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <span>
#include <vector>

#include "tree/split_table.hpp"
#include "treeatlas/space/distances.hpp"

namespace treeatlas {

/// Metrics that look only at equal splits give each common split a coordinate, which SIMD compares
/// quickly, and find the few pairs of trees that share a rare one through an inverted index.
class SplitIndex {
 public:
  /// A split is common if at least `common_share` of the `trees` have it.
  SplitIndex(SplitTable splits, std::size_t trees, double common_share);

  const SplitTable& splits() const { return splits_; }
  std::size_t common_count() const { return common_count_; }
  /// `kNone` for a rare split.
  Index coordinate(SplitId split) const { return coordinates_[split]; }

  /// Calls `visit(row, col, i, j)` whenever split i of a tile's row is rare and is split j of a
  /// column, in an order that depends on the two trees alone.
  template <typename Visit>
  void for_each_shared_rare(const Tile& tile, const Visit& visit) const {
    const Postings postings = index(tile.cols);
    for (std::size_t row = 0; row < tile.rows.size(); ++row) {
      for (const Rare rare : rare_of(tile.rows[row])) {
        const auto found = postings.ranges.find(rare.split);
        if (found == postings.ranges.end()) continue;
        for (Index i = found->second.begin; i < found->second.end; ++i) {
          visit(row, postings.entries[i].col, rare.position, postings.entries[i].position);
        }
      }
    }
  }

 private:
  struct Rare {
    SplitId split;
    Index position;
  };
  struct Postings {
    struct Range {
      Index begin = 0;
      Index end = 0;
    };
    struct Entry {
      Index col;
      Index position;
    };
    boost::unordered_flat_map<SplitId, Range> ranges;
    std::vector<Entry> entries;
  };

  std::span<const Rare> rare_of(Index tree) const {
    return {rare_.data() + starts_[tree], starts_[tree + 1] - starts_[tree]};
  }
  Postings index(std::span<const Index> trees) const;

  SplitTable splits_;
  std::size_t common_count_ = 0;
  std::vector<Index> coordinates_;
  /// The rare splits of each tree in turn that some other tree has too.
  std::vector<Rare> rare_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace treeatlas
