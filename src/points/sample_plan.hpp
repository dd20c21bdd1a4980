#pragma once

// Chooses between the exact route and a sample; see docs/large.md.

#include "stats/placing.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/points/scored_map.hpp"

namespace treeatlas {

/// The part of the limit of work that the distances to landmarks aim at.
inline constexpr double kPlacingPart = 2.0 / 15;
inline constexpr std::size_t kMostLandmarks = 256;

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
  /// The same if only a sample of them is prepared.
  double held_bytes = 0;
  /// How many trees to prepare at a time.
  std::size_t batch = 0;
  /// More points than this are sampled, however quick their distances are.
  std::size_t most_points = SIZE_MAX;

  double seconds() const;
  double bytes() const;
};

/// How many of these trees to prepare at a time.
std::size_t trees_per_batch(const TreeSet& trees, const Context& context);

/// For all the pairs of the points that are now in the sample.
Workload workload_of(const Points& points, const Context& context);

struct SamplePlan {
  Workload workload;
  /// Of the sample, or all the points.
  std::size_t size = 0;
  double most_seconds = 0;
  /// None for the exact route. It has no points yet.
  std::optional<Sampling> sampling;
  /// The largest sample that the memory budget allows.
  std::size_t most_in_memory = 0;
};

/// Throws `InputError` for options that conflict, or ask for more than there is memory for.
SamplePlan plan_sample(const Workload& workload, const SampleOptions& options,
                       const Context& context);

/// Gives notice of how long the plan takes, if that is a long wait.
void announce_work(const SamplePlan& plan, const Context& context);

/// For a caller that cannot sample. Throws `InputError` if the work is over a memory budget that
/// was set, or the machine's memory, and gives notice if it is long.
void require_affordable(const Workload& workload, const Context& context);

/// Distances among any of the `trees`, prepared only as they are asked for.
PrepareDistances prepare_on_demand(const TreeSet& trees, const MetricChoice& metric,
                                   const Context& context);

/// The same among any of the `points`.
PrepareDistances prepare_on_demand(const Points& points, const MetricChoice& metric,
                                   const Context& context);

/// The metrics that follow this one roughly and take a tenth of its time or less, cheapest first.
std::vector<MetricChoice> guides_for(const TreeSet& trees, const MetricChoice& metric,
                                     const Context& context);

/// Places all the points by the `sample`, and notes how, and how well, in their `sampling`.
/// `map` is of the sample, and `centres` are positions in it that must be landmarks.
std::vector<Place> place_all(Points& points, KnownSample sample, const std::vector<Index>& centres,
                             const ScoredMap& map, const Context& context);

/// The same by a sample that has these `labels` and `principal` coordinates, with no search for
/// outliers. Throws `InputError` for a tree that shares too few taxa with most of the sample.
std::vector<Place> place_every_point(Points& points, Labels labels, const Matrix& principal,
                                     const ScoredMap& map, const Context& context);

/// Gives a sample's map a point for each of the `places`, among which the sample is at `sampled`.
/// Its measures and its spanning tree stay those of the sample.
void extend_map(ScoredMap& map, std::span<const Place> places, std::span<const Index> sampled);

/// "Large sample: all pairs would take 80 GB of memory, so", or the like.
std::string why_sampled(const Sampling& sampling);

/// A sentence on distances that are estimates, or nothing if they are not.
std::string on_estimated_distances(const Sampling& sampling, std::string_view metric);

/// For a command that only places trees: that `what` is from a sample, why, and how well it serves.
std::string on_sample_and_placing(const Points& points, std::string_view what, bool with_clusters);

/// A sentence on how the others were placed and how well, or nothing if there were no landmarks.
std::string on_placing(const Sampling& sampling, bool with_clusters);

}  // namespace treeatlas
