#pragma once

#include <optional>
#include <span>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// The x with `matrix` x = `right`, for a symmetric matrix; none unless it is positive definite.
std::optional<std::vector<double>> solve_positive_definite(const Matrix& matrix,
                                                           std::span<const double> right);

/// The x >= 0 with the least x'Gx - 2 b'x, for a positive definite G.
std::vector<double> nonnegative_least_squares(const Matrix& gram, std::span<const double> right);

}  // namespace treeatlas
