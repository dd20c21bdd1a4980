#pragma once

#include <vector>

#include "stats/hierarchical.hpp"

namespace treeatlas {

/// Part of `agglomerate` under average linkage, for clusters that already have these `sizes`. It
/// makes the merges that are lower than `limit` and not tied with it, and leaves in `distances`
/// those among the clusters that remain, each under the name of its merge's `second`.
std::vector<Merge> average_linkage_below(Matrix& distances, std::vector<double> sizes, double limit,
                                         RandomStream& random, const Context& context);

}  // namespace treeatlas
