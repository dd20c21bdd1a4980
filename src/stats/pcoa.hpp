#pragma once

#include <cstddef>

#include "treeatlas/base/context.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {

/// Principal coordinates (Gower 1966): the top eigenvectors of the double-centred squared
/// distances. Gives fewer than `most_axes` if fewer eigenvalues are positive. On each axis the
/// point farthest from 0 is on the positive side.
/// `constant` is first added to the distance of every two points.
Embedding pcoa(const Matrix& distances, std::size_t most_axes,
               const Context& context = default_context(), double constant = 0,
               double tolerance = 1e-10);

/// The least such constant that makes the distances Euclidean (Cailliez 1983).
double cailliez_constant(const Matrix& distances, const Context& context = default_context());

}  // namespace treeatlas
