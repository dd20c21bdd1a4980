#include "metrics/split_index.hpp"

#include <algorithm>
#include <utility>

namespace treeatlas {

SplitIndex::SplitIndex(SplitTable splits, std::size_t trees, double common_share)
    : splits_(std::move(splits)), coordinates_(splits_.size(), kNone) {
  const double fewest = std::max(2.0, common_share * static_cast<double>(trees));
  for (std::size_t tree = 0; tree < trees; ++tree) {
    const std::span<const SplitId> ids = splits_.of(tree);
    for (Index i = 0; i < ids.size(); ++i) {
      const Index count = splits_.tree_count(ids[i]);
      if (count < fewest) {
        if (count > 1) rare_.push_back({ids[i], i});
      } else if (coordinates_[ids[i]] == kNone) {
        coordinates_[ids[i]] = static_cast<Index>(common_count_++);
      }
    }
    starts_.push_back(rare_.size());
  }
}

SplitIndex::Postings SplitIndex::index(std::span<const Index> trees) const {
  Postings postings;
  for (const Index tree : trees) {
    for (const Rare rare : rare_of(tree)) ++postings.ranges[rare.split].end;
  }
  Index total = 0;
  for (auto& [split, range] : postings.ranges) {
    range.begin = total;
    total += std::exchange(range.end, total);
  }
  postings.entries.resize(total);
  for (Index col = 0; col < trees.size(); ++col) {
    for (const Rare rare : rare_of(trees[col])) {
      postings.entries[postings.ranges[rare.split].end++] = {col, rare.position};
    }
  }
  return postings;
}

}  // namespace treeatlas
