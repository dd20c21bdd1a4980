#pragma once

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// The rooted UPGMA tree of a square matrix, whose row i becomes taxon i. A node's height is half
/// the distance at which it merges, and each of several tied pairs has the same chance to be next.
Tree upgma(Matrix distances, RandomStream& random, const Context& context = default_context());

}  // namespace treeatlas
