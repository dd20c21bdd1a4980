#pragma once

#include <vector>

#include "structure/camps_divisions.hpp"

namespace treeatlas::camp_search {

/// A part whose place is all that two sides differ in.
struct MovingPart {
  /// In increasing order; none if no one part explains the division.
  std::vector<Index> leaves;
  /// Among the trees of the larger side, the mean number of edges between the part and its usual
  /// place; and the share of all their disagreement that so many average leaves would have.
  double wandering = 0;
  double fair_share = 0;
};

MovingPart find_moving_part(const TreeSplits& table, const Group& group, const Division& division);

}  // namespace treeatlas::camp_search
