#pragma once

#include <memory>
#include <span>
#include <string>

#include "treeatlas/metrics/registry.hpp"
#include "treeatlas/tree/topologies.hpp"

namespace treeatlas {

struct MetricChoice {
  std::string name = "cid";
  MetricOptions options;
};

/// The metric's own name, and the options as it takes them. Throws `InputError` for a bad choice.
MetricChoice settled(const MetricChoice& choice);

/// The trees that the metric can tell apart, which are all that it need compare. Checks first that
/// it can compare them.
Topologies distinct_under(const MetricChoice& choice, const TreeSet& trees, const Context& context);

/// All pairs, stored once for each pair of distinct topologies.
std::unique_ptr<Distances> distances_among(const TreeSet& trees, const MetricChoice& metric,
                                           const Context& context = {});

/// Each of the first `rows` trees against each of the others.
Matrix distances_against(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                         const Context& context = {});

}  // namespace treeatlas
