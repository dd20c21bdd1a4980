#pragma once

// The entry point of each metric's file, for the registry.

#include <memory>

#include "treeatlas/metrics/registry.hpp"

namespace treeatlas {

using PrepareMetric = std::unique_ptr<Distances>(const TreeSet&, const MetricOptions&,
                                                 const Context&);

PrepareMetric prepare_clustering_information;
PrepareMetric prepare_quartet;
PrepareMetric prepare_robinson_foulds;

}  // namespace treeatlas
