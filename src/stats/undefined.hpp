#pragma once

// The statistics need every distance. These deal with a square matrix in which some are NA.

#include <cstddef>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// The points that are left once, worst first, those are set aside whose distance to over half of
/// the remaining others is NA. Of two that are as bad, the one with the lower of any `counts` goes.
std::vector<Index> comparable_points(const Matrix& distances,
                                     std::span<const std::size_t> counts = {});

/// The first of the others, or `kNone`.
Index first_incomparable(const Matrix& distances, std::span<const std::size_t> counts = {});

/// Replaces each NA by the mean of its two points' mean known distances, which favours no
/// clustering. Returns the number of pairs replaced.
std::size_t estimate_undefined(Matrix& distances);

}  // namespace treeatlas
