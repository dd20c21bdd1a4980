#pragma once

// The drivers own every loop over tiles. Tiles depend on the data alone, so the thread count
// never changes a result.

#include <span>
#include <string_view>

#include "space/distance_matrix.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// A matrix of zeros, or an `InputError` if so many distances cannot fit in memory.
Matrix checked_matrix(std::size_t rows, std::size_t cols);

/// Every pair, condensed. `task` names the progress bar.
DistanceMatrix all_pairs(const Distances& distances, const Context& context = default_context(),
                         std::string_view task = "distances");

/// The same into the caller's memory.
void all_pairs(const Distances& distances, std::span<double> out,
               const Context& context = default_context(), std::string_view task = "distances");

/// Every pair as a symmetric matrix, for the statistics that read whole rows many times.
Matrix square_matrix(const Distances& distances, const Context& context = default_context(),
                     std::string_view task = "distances");

/// Each of `rows` against each of `cols`.
Matrix cross_pairs(const Distances& distances, std::span<const Index> rows,
                   std::span<const Index> cols, const Context& context = default_context(),
                   std::string_view task = "distances");

/// The same into the caller's memory, row by row.
void cross_pairs(const Distances& distances, std::span<const Index> rows,
                 std::span<const Index> cols, std::span<double> out, const Context& context,
                 std::string_view task = "distances");

}  // namespace treeatlas
