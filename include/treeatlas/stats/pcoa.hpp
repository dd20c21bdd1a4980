#pragma once

#include <cstddef>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

struct Pcoa {
  /// An axis in each row, a point in each column. There is always at least one axis.
  Matrix axes;
  std::vector<double> eigenvalues;
};

/// Principal coordinates (Gower 1966): the top eigenvectors of the double-centred squared
/// distances. Gives fewer than `most_axes` if fewer eigenvalues are positive. On each axis the
/// point farthest from 0 is on the positive side.
Pcoa pcoa(const Matrix& distances, std::size_t most_axes, const Context& context = {});

}  // namespace treeatlas
