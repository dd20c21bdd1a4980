#pragma once

#include <vector>

#include "structure/camps.hpp"
#include "structure/camps_gap.hpp"

namespace treeatlas::camp_search {

struct Judgement {
  /// They end with the first that fails.
  std::vector<CampCheck> checks;
  /// The leaves of the part that explains the division, if that is why it fails.
  std::vector<Index> wanderer;
  /// Between the sides' median scores.
  double separation = 0;
  /// Before any allowance for dependence between the trees.
  Gap gap;

  bool has_passed() const { return checks.back().passed; }
};

/// The least summed count of a camp, in a set whose counts sum to `total`.
double smallest_camp(double total);

/// What the checks need to know of the whole set, of which a group is a part.
struct WholeSet {
  const TreeSet& trees;
  const TreeSplits& table;
  std::span<const double> counts;
  double total = 0;
  /// That of the first division, or 0 until that has been made.
  double first_separation = 0;
};

/// Makes the checks that are cheap, up to the depth of the gap.
Judgement screen_division(const WholeSet& whole, const Group& group, const Division& division);

/// Makes the rest, if those passed. If these pass too, the division gives camps.
void finish_judging(Judgement& judgement, const WholeSet& whole, const Group& group,
                    const Division& division);

}  // namespace treeatlas::camp_search
