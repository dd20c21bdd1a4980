#pragma once

#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

/// Whether some clusters are parted from the rest by a valley in the density of points, so many
/// standard `deviations` deep. Cutting one stretched cloud gives none, though its silhouette is
/// often above 0.5. Points weigh as their `counts`, with the lower quartile of those as 1.
bool has_gap(const Matrix& distances, const Labels& labels, std::span<const std::size_t> counts,
             double deviations);

}  // namespace treeatlas
