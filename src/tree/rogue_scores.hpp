#pragma once

#include <cstdint>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// A clade may be dropped whole if this share of the trees has it, so that it has no common rival.
inline constexpr double kRogueCladeShare = 0.9;
/// A larger clade that moves is a conflict to describe, and too much of the tree to throw away.
inline constexpr Index kLargestRogueClade = 8;

/// How much a majority consensus says. Both scores are sums over its splits.
enum class RogueScore : std::uint8_t {
  /// The splitwise phylogenetic information content (Smith 2022), in bits.
  kSpic,
  /// The relative bipartition information criterion (Aberer, Krompass & Stamatakis 2013): the sum
  /// of the supports, over the most that the trees could have before any taxon is dropped.
  kRbic,
};

/// Scores are added in fixed point, so that the order of the splits cannot break a tie.
using ScoreUnits = std::int64_t;

/// Whether a share of the trees is over half by more than the rounding in a sum of weights.
constexpr bool is_majority_share(double share) { return share > 0.5 + 1e-10; }

class SplitScorer {
 public:
  /// The trees have so many `leaves` before any is dropped, counting a root as one.
  SplitScorer(RogueScore score, Index leaves);

  /// What a split with these sides adds. That is 0 if it is trivial or not in the majority.
  ScoreUnits operator()(double share, std::int64_t side, std::int64_t other_side) const;
  /// A sum of those, as the score.
  double value_of(ScoreUnits units) const;
  /// The least gain that rounding cannot explain.
  ScoreUnits least_gain() const;

 private:
  RogueScore score_;
  Index leaves_;
  double units_in_one_;
  /// For each number of leaves k, log2 of the number of rooted trees, (2k - 3)!!.
  std::vector<double> log_trees_;
};

}  // namespace treeatlas
