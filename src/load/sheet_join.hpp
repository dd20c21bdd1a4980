#pragma once

#include <vector>

#include "io/sheet.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Each tree's row, or `kNone`, by the column that names the trees. Says which that is, and throws
/// `InputError` if there is none, or if two are as good and disagree.
std::vector<Index> join_sheet(const Roster& trees, const Sheet& sheet, const Context& context);

}  // namespace treeatlas
