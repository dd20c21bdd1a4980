#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <utility>
#include <vector>

#include "tree/rogue_scores.hpp"
#include "tree/rogue_splits.hpp"

namespace treeatlas {

/// Remembers the share of the trees that have either of two splits, since most pairs outlast many
/// drops. It serves one `ShrinkingSplits`.
class EitherShares {
 public:
  double of(const ShrinkingSplits& splits, Index first, Index second);

 private:
  struct Known {
    /// A split only gains trees, so the share stands while this sum of the two's counts does.
    std::size_t trees = 0;
    double share = 0;
  };

  boost::unordered_flat_map<std::pair<Index, Index>, Known> known_;
};

struct DropGain {
  ScoreUnits score = 0;
  /// The pairs of splits that merge into a split of the majority, in no particular order.
  std::vector<std::pair<Index, Index>> merges;
};

/// How much the score would rise without each of `splits.droppable()`, in time about linear in the
/// number of splits. That is exact for a taxon, and for a clade that every tree has. For another
/// clade it may be too low, since the splits that cut the clade are not counted.
std::vector<DropGain> gains_of_dropping(const ShrinkingSplits& splits, const SplitScorer& scorer,
                                        EitherShares& either);

}  // namespace treeatlas
