#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// Sets `out` to a symmetric matrix times `in`.
using SymmetricOperator = std::function<void(std::span<const double> in, std::span<double> out)>;

struct Eigenpairs {
  /// In decreasing order.
  std::vector<double> values;
  /// A unit vector in each row, with its entry of largest size positive.
  Matrix vectors;
};

/// The `count` algebraically largest eigenvalues (or all `size`, if fewer) and their vectors. The
/// operator's entries should be of order 1, and `tolerance` bounds the residuals.
Eigenpairs top_eigenpairs(const SymmetricOperator& multiply, std::size_t size, std::size_t count,
                          double tolerance = 1e-10);

}  // namespace treeatlas
