#pragma once

// Chooses between the exact route and a sample, and carries a sample's map to the other trees.

#include "stats/placing.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/points/scored_map.hpp"

namespace treeatlas {

/// What analysing some points in all their pairs takes.
struct Workload {
  std::size_t points = 0;
  /// Only these need their distances worked out.
  std::size_t distinct = 0;
  /// For each pair: its distance, and its part in the statistics.
  double distance_seconds = 0;
  double statistics_seconds = 0;
  /// What the trees take, with all that is linear in them.
  double tree_bytes = 0;
  /// How many trees to prepare at a time.
  std::size_t batch = 0;

  double seconds() const;
  double bytes() const;
};

/// For all the pairs of the points that are now in the sample.
Workload workload_of(const Points& points, const Context& context);

struct SamplePlan {
  Workload workload;
  /// Of the sample, or all the points.
  std::size_t size = 0;
  double most_seconds = 0;
  /// None for the exact route. It has no points yet.
  std::optional<Sampling> sampling;
};

/// Throws `InputError` for options that conflict, or ask for more than there is memory for.
SamplePlan plan_sample(const Workload& workload, const SampleOptions& options,
                       const Context& context);

/// For a command that cannot sample. Throws `InputError` if the work is over a memory budget that
/// was set, or the machine's memory, and gives notice if it is long.
void require_affordable(const Workload& workload, const Context& context);

/// Distances among any of the `trees`, prepared only as they are asked for.
PrepareDistances prepare_on_demand(const TreeSet& trees, const MetricChoice& metric,
                                   const Context& context);

/// The metrics that follow this one roughly and take a tenth of its time or less, cheapest first.
std::vector<MetricChoice> guides_for(const TreeSet& trees, const MetricChoice& metric,
                                     const Context& context);

/// Places all the points by the `sample`, and notes how, and how well, in their `sampling`.
/// `map` is of the sample, and `centres` are positions in it that must be landmarks.
std::vector<Place> place_all(Points& points, const SamplePlan& plan, KnownSample sample,
                             const std::vector<Index>& centres, const ScoredMap& map,
                             const Context& context);

/// Gives a sample's map a point for each of the `places`, among which the sample is at `sampled`.
/// Its measures and its spanning tree stay those of the sample.
void extend_map(ScoredMap& map, std::span<const Place> places, std::span<const Index> sampled);

/// "Large sample: all pairs would take 80 GB of memory, so", or the like.
std::string why_sampled(const Sampling& sampling);

/// A sentence on how the others were placed and how well, or nothing if there were no landmarks.
std::string on_placing(const Sampling& sampling, bool with_clusters);

}  // namespace treeatlas
