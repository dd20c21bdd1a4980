#pragma once

#include <cstddef>

#include "treeatlas/base/random.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// One tree at random from each of `count` equal slices of the trees' `total` weight, which is
/// above 0. Each has weight 1, so a heavy tree may repeat.
TreeSet sample_by_weight(const TreeStream& trees, double total, std::size_t count,
                         RandomStream random);

}  // namespace treeatlas
