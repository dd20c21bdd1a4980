#pragma once

// Trees as columns of numbers, for statistics that need no distances.

#include <cstdint>
#include <span>
#include <vector>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// What is read of a split.
enum class SplitValue : std::uint8_t {
  /// 1 if the tree has it, and otherwise 0.
  kPresence,
  /// These two are NA if the tree lacks it. A height needs rooted trees.
  kLength,
  kHeight,
};

/// A row for each of the `sides`, as `tally_splits` gives them, and a column for each of the
/// `chosen` trees. A value is NA if the tree cannot speak to the split. A side of one taxon stands
/// for the edge to that leaf.
Matrix split_values(const TreeSet& trees, std::span<const Index> chosen,
                    std::span<const std::vector<TaxonId>> sides, bool rooted, SplitValue value,
                    const Context& context);

/// A count sketch of each chosen tree, in a column: each split adds 1, or its length, to one of a
/// few rows that its fingerprint picks, with a sign. On average, the product of two columns is that
/// of the two trees' whole vectors of splits.
Matrix sketch_splits(const TreeSet& trees, std::span<const Index> chosen, bool rooted,
                     bool with_lengths, const Context& context);

/// The height of the root if the tree is `dated`, and otherwise the sum of its lengths.
double extent_of(const Tree& tree, bool dated);

}  // namespace treeatlas
