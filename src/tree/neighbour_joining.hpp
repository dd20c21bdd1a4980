#pragma once

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// The unrooted neighbour-joining tree (Saitou & Nei 1987) of a square matrix, whose row i becomes
/// taxon i. Negative lengths are raised to 0. O(taxa^3) at worst, and usually near O(taxa^2).
Tree neighbour_joining(Matrix distances, const Context& context = default_context());

}  // namespace treeatlas
