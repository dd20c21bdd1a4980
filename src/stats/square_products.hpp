#pragma once

#include <functional>
#include <span>

#include "treeatlas/base/context.hpp"

namespace treeatlas {

/// Sets `out` to a symmetric matrix times `in`. For j <= i its entry is `(row(i)[j] + shift)^2`.
/// Memory sets the pace, so only that triangle is read.
void multiply_by_squares(const std::function<const double*(std::size_t)>& row, double shift,
                         std::span<const double> in, std::span<double> out, const Context& context);

}  // namespace treeatlas
