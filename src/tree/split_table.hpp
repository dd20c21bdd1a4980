#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tree/clades.hpp"
#include "treeatlas/base/context.hpp"

namespace treeatlas {

using SplitId = Index;

/// Numbers the distinct clades of trees on the same leaves in order of first appearance, so that
/// anything about one is worked out once.
class SplitTable {
 public:
  enum class Identity : std::uint8_t {
    /// Clades are equal if they hold the same leaves.
    kSplit,
    /// Clades are equal if they also part those leaves among their children in the same way.
    kNode,
  };

  SplitTable(std::span<const Clades> trees, const Context& context,
             Identity identity = Identity::kSplit);

  std::size_t size() const { return tree_counts_.size(); }
  /// The id of each clade of a tree, in the order of `Clades::clades`.
  std::span<const SplitId> clades_of(std::size_t tree) const {
    return {ids_.data() + starts_[tree], starts_[tree + 1] - starts_[tree]};
  }
  /// The same without the top clade, whose split is trivial.
  std::span<const SplitId> of(std::size_t tree) const {
    const std::span<const SplitId> ids = clades_of(tree);
    return ids.empty() ? ids : ids.first(ids.size() - 1);
  }
  /// The number of trees that have the split.
  Index tree_count(SplitId split) const { return tree_counts_[split]; }

 private:
  std::vector<SplitId> ids_;
  std::vector<std::size_t> starts_;
  std::vector<Index> tree_counts_;
};

}  // namespace treeatlas
