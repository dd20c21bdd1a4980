#pragma once

// Coordinates made of distances to chosen points. Each matrix has an axis in each row.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {

/// Up to `count` points, each the farthest from those before it; the first is the farthest from
/// point 0.
std::vector<Index> spread_landmarks(const Matrix& distances, std::size_t count);
Matrix landmark_axes(const Matrix& distances, std::span<const Index> landmarks);

/// Bourgain's (1985) embedding: distances to random sets that hold a half, a quarter... of the N
/// points, log2 N sets of each size. It never expands a distance that obeys the triangle
/// inequality.
Matrix bourgain_axes(const Matrix& distances, std::uint64_t seed,
                     const Context& context = default_context());

Stretch stretch_of(const Matrix& distances, const Matrix& axes,
                   const Context& context = default_context());

}  // namespace treeatlas
