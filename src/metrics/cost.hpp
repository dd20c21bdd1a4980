#pragma once

#include <string_view>

#include "treeatlas/metrics/registry.hpp"

namespace treeatlas {

/// Roughly how long one core takes over a distance between two of these trees, which `check_trees`
/// has passed. It is worked out from their leaves and the splits in which they differ, and never
/// from a clock, so that what is decided by it is the same on every machine.
double seconds_per_pair(const TreeSet& trees, std::string_view metric, const MetricOptions& options,
                        const Context& context = default_context());

}  // namespace treeatlas
