#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "tree/clade_counts.hpp"

namespace treeatlas {

/// Finds the ways in which two clades of a collection make up a third, without their leaves.
///
/// The leaves are put in some order, and each clade is filed under its first. Of a clade's two
/// parts, one has that same first leaf, so only the smaller clades of one file need be tried. The
/// other part's fingerprint is then a difference of two, and a table of bits rules out nearly all.
/// The time is the sum of the squares of the files' sizes, at about a nanosecond each.
class CladePairs {
 public:
  struct Entry {
    Fingerprint print;
    Index leaves = 0;
    /// The place of its first leaf in the order.
    Index first_leaf = kNone;
  };

  /// A clade's number is its place among the `clades`, which include the single leaves.
  explicit CladePairs(std::span<const Entry> clades);

  /// Sets `pairs` to the numbers of the two parts of each division of the `clade`, in an order that
  /// does not depend on the numbering.
  void find(Index clade, std::vector<std::pair<Index, Index>>& pairs) const;

 private:
  std::span<const Entry> clades_;
  CladeMap<Index> number_of_;
  /// The clades by first leaf, then by size, with the low halves of their fingerprints.
  std::vector<Index> filed_;
  std::vector<std::uint64_t> lows_;
  /// For each clade, the part of `filed_` that has its first leaf and is smaller.
  std::vector<std::pair<Index, Index>> candidates_;
  /// A bit for each value of the top bits of a low half, set if some clade has it.
  std::vector<std::uint64_t> filter_;
  unsigned shift_ = 0;
};

}  // namespace treeatlas
