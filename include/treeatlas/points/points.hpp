#pragma once

// The statistics never see a tree. They see points, and the distances among a sample of those.
// Usually that sample is every point. When the points are too many for all their pairs, it is
// smaller, and the other points are then placed by it; see docs/large.md.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/io/read_matrix.hpp"
#include "treeatlas/space/distances.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {

struct SampleOptions {
  static constexpr std::size_t kSmallest = 50;

  /// The most trees to compare in all their pairs. 0 leaves it to the memory budget and the work.
  std::size_t size = 0;
  /// Compare them all, however long that takes.
  bool exact = false;
  /// The estimated work, on one core, beyond which a sample is taken. Each step of the large-sample
  /// route aims at a fixed part of it.
  double most_seconds = 900;
};

/// Why a sample was taken, and how well it serves.
struct Sampling {
  enum class Reason : std::uint8_t { kMemory, kWork, kAsked };

  Reason reason = Reason::kAsked;
  /// What the exact route would take: bytes, and very roughly seconds on one core.
  double exact_bytes = 0;
  double exact_seconds = 0;
  /// The limit of work that it was planned for, as in `SampleOptions`, and what one distance takes.
  double most_seconds = 0;
  double pair_seconds = 0;
  /// The number of points that it was drawn from.
  std::size_t population = 0;
  /// In increasing order.
  std::vector<Index> points;
  /// 0 if the others needed none to be placed.
  std::size_t landmarks = 0;
  /// If not empty, a cheaper metric by which they were placed.
  std::string guide;
  PlacingError placing;
  /// If not 0, the trees are so large that each distance is an estimate, from the metric on this
  /// many of the taxa and the splits of all. The error is the root mean square of its relative one.
  std::size_t taxa_measured = 0;
  double distance_error = kNA;

  /// For each of `count` points, 1 if it is in the sample, and otherwise 0.
  std::vector<double> membership(std::size_t count) const;
};

/// Trees, or the rows of a ready matrix, with their distances.
struct Points {
  /// The names and origins of the trees or rows.
  std::shared_ptr<const Roster> roster;
  /// These two are empty for a matrix. The metric is as it was used.
  std::shared_ptr<const TreeSet> trees;
  std::optional<MetricChoice> metric;
  /// Each tree's point, or `kNone` if it was left out, and each point's first tree.
  Topologies distinct;

  /// The points that are compared in all their pairs, in increasing order.
  std::vector<Index> sample;
  /// For each of those, how many trees it stands for and their share of the weight.
  std::vector<std::size_t> counts;
  std::vector<double> shares;
  /// Among the sample. None is NA, since those of `estimated_pairs` were estimated.
  Matrix distances;
  std::size_t estimated_pairs = 0;
  /// What a user must know of the distances: shared taxa, estimates and approximations.
  std::vector<std::string> caveats;

  /// Set if the sample is not every point.
  std::optional<Sampling> sampling;
  /// The distances among any of the points, for placing them.
  PrepareDistances prepare;

  std::size_t size() const { return distinct.first_tree.size(); }
  /// A tree for each point, and for each point of the sample.
  TreeSet trees_of_points() const { return trees->subset(distinct.first_tree); }
  TreeSet trees_of_sample() const { return trees->subset(pick(distinct.first_tree, sample)); }
  /// Narrows the sample to these of its positions, which are in increasing order.
  void keep_in_sample(std::span<const Index> positions);
};

/// The trees that the metric tells apart, with all their distances. Throws `InputError` if those
/// cannot fit in memory, or if a tree shares too few taxa with most others.
Points points_of(const TreeSet& trees, const MetricChoice& metric,
                 const Context& context = default_context());

/// The same trees, with the distances among a sample of them if they are too many for all their
/// pairs. `cluster` and `map_points` then place the others.
Points points_of(const TreeSet& trees, const MetricChoice& metric, const SampleOptions& options,
                 std::uint64_t seed, const Context& context = default_context());

/// The different rows of a matrix that has passed `check_distances`.
Points points_of(NamedMatrix matrix, const Context& context = default_context());

}  // namespace treeatlas
