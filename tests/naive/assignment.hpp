#pragma once

#include "treeatlas/base/matrix.hpp"

namespace treeatlas::naive {

/// The least total of a square assignment, by cancelling negative cycles of exchanges.
double least_assignment(const Matrix& costs);

}  // namespace treeatlas::naive
