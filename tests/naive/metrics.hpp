#pragma once

#include <string_view>
#include <utility>

#include "naive/splits.hpp"
#include "treeatlas/metrics/registry.hpp"

namespace treeatlas::naive {

/// Straight from the definition, as the least and the most that it may be; they are equal for an
/// exact metric. Throws if the metric has no oracle.
std::pair<double, double> distance(std::string_view metric, const Tree& first, const Tree& second,
                                   const MetricOptions& options);

/// The quartet distance if leaf i stands for a clade of `weights[i]` leaves that the trees share.
double weighted_quartet_distance(const Edges& first, const Edges& second,
                                 const std::vector<double>& weights);

}  // namespace treeatlas::naive
