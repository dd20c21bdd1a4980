#pragma once

#include <span>
#include <vector>

namespace treeatlas {

/// For each lag s from 0, the sum over i of `values[i] * values[i + s]`. O(n log n).
std::vector<double> lagged_products(std::span<const double> values);

}  // namespace treeatlas
