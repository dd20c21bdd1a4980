#pragma once

#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

/// Into how many parts the clusters are cut by valleys in the density of points that are so many
/// standard `deviations` deep. Cutting one stretched cloud gives 1, though its silhouette is
/// often above 0.5. Points weigh as their `counts`, with the lower quartile of those as 1.
std::size_t parts_between_gaps(const Matrix& distances, const Labels& labels,
                               std::span<const std::size_t> counts, double deviations);

}  // namespace treeatlas
