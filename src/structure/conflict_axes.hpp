#pragma once

#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

/// For each row of `axes`, the conflict whose arrangements explain most of its variance. Column i
/// is tree `trees[i]`, or tree i if `trees` is empty; a point may be NA. The R² is adjusted for the
/// number of arrangements, and is among the trees that can speak to the conflict.
std::vector<AxisConflict> conflicts_of_axes(const Conflicts& found, const Matrix& axes,
                                            std::span<const Index> trees, const Context& context);

}  // namespace treeatlas
