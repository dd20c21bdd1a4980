#pragma once

// What `converge` measures of each run. A run's trees are given as points of `distances`.

#include <span>

#include "treeatlas/analysis/converge.hpp"

namespace treeatlas {

/// All the `items`, or `most` of them at even steps from the first to the last.
std::vector<Index> evenly_spaced(std::span<const Index> items, std::size_t most);

/// Of the trees `kept`, whose Frechet ESS is exact if there are at most `most_exact`.
void measure_mixing(RunDiagnosis& run, const Distances& distances, std::span<const Index> kept,
                    std::size_t most_exact, const Context& context);

/// Of the `whole` run, burn-in included.
void measure_travel(RunDiagnosis& run, const Distances& distances, std::span<const Index> whole,
                    Index reference, const Context& context);

/// Of a `parameter`, whose values `kept` follow so many that were `dropped`. It travels if it
/// starts further from the median of its second half than all that half's values lie apart.
void measure_travel(RunDiagnosis& run, const std::string& parameter, std::span<const double> kept,
                    std::size_t dropped);

/// Sets each run's `copy_of`. `wholes` numbers the distinct trees of each, lengths counting.
void find_copies(std::span<RunDiagnosis> runs, std::span<const std::vector<Index>> wholes);

}  // namespace treeatlas
