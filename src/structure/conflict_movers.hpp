#pragma once

#include <vector>

#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

/// The part without which the conflict all but vanishes, or `kNone`.
Index find_mover(const Conflict& conflict);

/// Where the trees put a part, from the commonest place. Trees that put it in no place that the
/// conflict's splits describe are in none of them.
std::vector<Placement> placements_of(const Conflict& conflict, Index part);

/// The parts that a split holds, in increasing order.
std::vector<Index> parts_in(const ConflictSplit& split);

}  // namespace treeatlas
