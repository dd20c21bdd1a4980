#pragma once

// The steps from trees to `Points`: find the points, perhaps draw a sample, and measure it.

#include <cstdint>

#include "treeatlas/base/random.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

/// Trees that the metric cannot tell apart are one point for clusters and maps, where repeats would
/// inflate a silhouette. Tests of groups keep a point for each tree.
enum class Repeats : std::uint8_t { kMerged, kKept };

/// What to do with a point that shares too few taxa with most others to be compared.
enum class Incomparable : std::uint8_t { kRefuse, kLeaveOut, kEstimate };

/// Settles the metric for an analysis, and checks the trees. The sample is every point, and has no
/// distances yet.
Points find_points(const TreeSet& trees, const MetricChoice& metric, Repeats repeats,
                   const Context& context);

/// Narrows the sample to `size` points. Those with 1% of the trees or of the weight are always in,
/// and stand for themselves. The rest are drawn uniformly, and stand for all the others equally.
void draw_sample(Points& points, std::size_t size, RandomStream random);

/// Works out the distances among the sample, and estimates those of pairs that share too few taxa.
void measure_sample(Points& points, Incomparable incomparable, const Context& context);

/// All three steps, for the distinct trees and the sample that the `options` and the memory allow.
/// `more_seconds` is what other work adds to the cost of each pair.
Points measure_distinct(const TreeSet& trees, const MetricChoice& metric,
                        const SampleOptions& options, std::uint64_t seed, Incomparable incomparable,
                        double more_seconds, const Context& context);

/// Leaves out the trees of all but the `kept` points, and returns each point's new number or
/// `kNone`. Throws `InputError` if that is half of the trees.
Labels keep_points(Points& points, std::span<const Index> kept, const Context& context);

/// For each point, its trees' share of the weight of all those that have a point.
std::vector<double> shares_of_points(const Roster& trees, const Topologies& distinct);

/// The error for a tree that shares too few taxa with most others.
InputError incomparable(const TreeSet& trees, std::size_t tree, const Context& context);

/// Whether the settled metric has means as it is set.
bool has_means(const MetricChoice& metric);

/// A way to find centres of the sample: means if the metric has them, and otherwise medoids.
TreeMeans centres_of(const Points& points, const Context& context);
Tree tree_of(const Points& points, const Centre& centre);

}  // namespace treeatlas
