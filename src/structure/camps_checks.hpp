#pragma once

#include <vector>

#include "structure/camps.hpp"
#include "structure/camps_divisions.hpp"

namespace treeatlas::camp_search {

struct Judgement {
  /// They end with the first that fails.
  std::vector<CampCheck> checks;
  /// The leaves of the part that explains the division, if that is why it fails.
  std::vector<Index> wanderer;
  /// Between the sides' median scores.
  double separation = 0;
  /// Of the gap, before any allowance for dependence, or 1 if that check was not reached.
  double gap_p = 1;

  bool gives_camps() const { return checks.back().passed; }
};

/// The least summed count of a camp, in a set whose counts sum to `total`.
double smallest_camp(double total);

/// What the checks need to know of the whole set, of which a group is a part.
struct WholeSet {
  const TreeSplits& table;
  std::span<const double> counts;
  double total = 0;
  /// That of the first division, or 0 until that has been made.
  double first_separation = 0;
};

Judgement judge_division(const WholeSet& whole, const Group& group, const Division& division);

}  // namespace treeatlas::camp_search
