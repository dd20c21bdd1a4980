#pragma once

#include <memory>
#include <span>
#include <string>

#include "treeatlas/metrics/registry.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct MetricChoice {
  /// Empty for the default: `cid`, or `bhv` for trees of five leaves or fewer that have lengths.
  std::string name;
  MetricOptions options;
};

/// The metric's own name, and the options as it takes them. It gives notice if the default is not
/// `cid`, or the metric is approximate. Throws `InputError` for a bad choice.
MetricChoice settled(const MetricChoice& choice, const TreeSet& trees,
                     const Context& context = default_context());

/// The choice, comparing the trees as rooted if their `Sample` says so.
MetricChoice rooted_as_sample(MetricChoice choice, const TreeSet& trees);

/// A settled choice for an analysis, which roots as the sample does, and compares trees whose taxa
/// differ on shared taxa, normalised.
MetricChoice settled_for_analysis(const MetricChoice& choice, const TreeSet& trees,
                                  const Context& context = default_context());

/// How the settled metric's values for these trees are approximate, or nothing.
std::string approximation_of(const MetricChoice& metric, const TreeSet& trees);

// The rest take a settled choice.

/// Whether the trees' taxa differ and the metric minds.
bool taxa_differ(const MetricChoice& metric, const TreeSet& trees);

/// The trees that the metric can tell apart, which are all that it need compare. Checks first that
/// it can compare them.
Topologies distinct_under(const MetricChoice& choice, const TreeSet& trees, const Context& context);

/// All pairs, stored once for each pair that the metric tells apart.
std::unique_ptr<Distances> distances_among(const TreeSet& trees, const MetricChoice& metric,
                                           const Context& context = default_context());

/// All pairs into `out`, in the order of R's `dist` and SciPy's `pdist`.
void condensed_distances(const TreeSet& trees, const MetricChoice& metric, std::span<double> out,
                         const Context& context = default_context());

/// All pairs, as a square.
Matrix square_distances(const TreeSet& trees, const MetricChoice& metric,
                        const Context& context = default_context());

/// Each of the first `rows` trees against each of the others.
Matrix distances_against(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                         const Context& context = default_context());

}  // namespace treeatlas
