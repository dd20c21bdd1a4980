#pragma once

// Spells out a matching for a person.

#include <functional>
#include <span>
#include <vector>

#include "metrics/shared_taxa.hpp"

namespace treeatlas {

/// A split of each tree, where `kNone` leaves the other unpaired.
struct SplitPair {
  Index first;
  Index second;
  Index overlap;
};

/// A matching, with what it takes to value it.
struct Matching {
  std::vector<SplitPair> pairs;
  /// What a split with a side of so many leaves adds to its tree's total.
  std::function<double(Index x)> total;
  /// Of clades of x and y leaves that share p.
  std::function<double(Index x, Index y, Index p)> score;
  /// What the distance is divided by, if not the two trees' totals.
  double scale = kNA;
};

/// Calls `match` on the shared taxa of the two `trees`. Splits that are paired for no score are
/// listed as unpaired, since any other partner would do as well.
std::vector<MatchedSplits> spell_out(
    const TreeSet& trees, const MetricOptions& options,
    const std::function<Matching(const Clades&, const Clades&)>& match);

/// The matching in which only equal splits score, each its `total`.
Matching match_equal_splits(const Clades& a, const Clades& b,
                            const std::function<double(Index)>& total);

}  // namespace treeatlas
