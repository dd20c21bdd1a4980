#pragma once

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// The least, over all ways to pair the rows of a square matrix with its columns, of the largest
/// paired cost. Exact; O(n^3) at worst and usually near O(n^2). No cost is NA or negative.
double bottleneck(const Matrix& costs);

}  // namespace treeatlas
