#pragma once

#include <span>

#include "ranked/f_matrix.hpp"

namespace treeatlas::ranked {

/// A tree whose branching times, and sorted leaf times, are the weighted means rank by rank.
Genealogy with_mean_times(std::span<const Genealogy> trees, std::span<const double> weights);

/// The isochronous tree with the times that bring its matrix nearest to `target`. No interval is
/// quite 0, so that the ranking survives being written.
Genealogy with_best_times(Genealogy tree, std::span<const double> target);

}  // namespace treeatlas::ranked
