#pragma once

#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

/// The level of the tests, for all of them together. docs/methods.md has the measured rates.
inline constexpr double kAssociationLevel = 0.01;

/// What goes with the largest conflicts: at most one association for each conflict and column.
/// Those with text come first, as the plainest to read, and then the strongest. `covariates` has a
/// row for each tree, or no column; the trees' order is tested too. Cells may be NA or empty, and
/// text may have any number of levels.
std::vector<ConflictAssociation> find_associations(const TreeSet& trees, const Conflicts& found,
                                                   const Table& covariates, const Context& context);

}  // namespace treeatlas
