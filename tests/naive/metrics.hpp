#pragma once

#include <string_view>

#include "naive/splits.hpp"
#include "treeatlas/metrics/registry.hpp"

namespace treeatlas::naive {

/// Straight from the definition. Throws if the metric has no oracle.
double distance(std::string_view metric, const Tree& first, const Tree& second,
                const MetricOptions& options);

/// The quartet distance if leaf i stands for a clade of `weights[i]` leaves that the trees share.
double weighted_quartet_distance(const Edges& first, const Edges& second,
                                 const std::vector<double>& weights);

}  // namespace treeatlas::naive
