#pragma once

// Chooses between the exact route and a sample, and carries a sample's map to the other trees.

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "treeatlas/points/sampling.hpp"
#include "treeatlas/points/scored_map.hpp"
#include "treeatlas/analysis/tree_distances.hpp"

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

/// For a point for each of the `trees`, which the settled metric can compare.
Workload workload_of(const TreeSet& trees, const MetricChoice& metric, const Context& context);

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

/// The trees to be placed, a point for each, and their distances.
struct Population {
  TreeSet trees;
  MetricChoice metric;
  PrepareDistances prepare;
};

/// Places them all, and notes how, and how well, in the plan's `sampling`. `map` is of the sample,
/// and `centres` are sampled points that must be landmarks.
std::vector<Place> place_all(SamplePlan& plan, KnownSample sample,
                             const std::vector<Index>& centres, const ScoredMap& map,
                             const Population& population, const Context& context);

/// Gives a sample's map a point for each of the `places`, among which the sample is at `sampled`.
/// Its measures and its spanning tree stay those of the sample.
void extend_map(ScoredMap& map, std::span<const Place> places, std::span<const Index> sampled);

}  // namespace treeatlas
