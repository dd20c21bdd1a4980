#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/table.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/points/scored_map.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/stats/groups.hpp"
#include "treeatlas/structure/contrast.hpp"

namespace treeatlas {

struct CompareOptions {
  MetricChoice metric;
  CohortOptions cohort;
  BootstrapOptions bootstrap;
  /// Of the intervals.
  double level = 0.95;
  std::size_t permutations = 999;
  /// Also compare the distributions of distances within the groups.
  bool distributions = false;
  SampleOptions sample;
};

using Interval = std::array<double, 2>;

struct GroupSummary {
  std::size_t trees = 0;
  std::size_t units = 0;
  Tree centre;
  /// The mean squared distance to the centre; NA for one tree.
  double variance = 0;
  /// Of the distance between the centres of two resamples of this group.
  Interval within{};
  /// Under sampling: its trees in the sample, and the standard error of the variance.
  double sampled = kNA;
  double variance_error = kNA;
  /// Between two of its trees.
  double mean_distance = kNA;
};

struct GroupPair {
  Index first = 0;
  Index second = 0;
  /// Between the centres.
  double distance = 0;
  /// The percentiles of the bootstrap, widened if need be to hold the distance.
  Interval interval{};
};

/// The age of a clade, or the length of its branch, in the trees that have it.
struct LengthDifference {
  /// Empty for the whole tree: the age of its root, or the sum of its lengths.
  std::vector<TaxonId> side;
  /// For each group.
  std::vector<double> medians;
  std::vector<std::size_t> trees;
  /// The groups with the greatest and the least median.
  Index high = 0;
  Index low = 0;
  /// The z of a sum of ranks, and a p-value that allows for all the other measures.
  TestResult test;
};

struct LengthContrast {
  /// The measures are then ages.
  bool dated = false;
  /// If above 0, they are of a sample of so many trees.
  std::size_t sampled = 0;
  /// The whole tree, and then the clearest first. None unless two groups have several trees.
  std::vector<LengthDifference> measures;
  /// That of the clearest measure.
  TestResult test;
};

/// A group of one tree, such as a published one, against a group of many.
struct LoneTree {
  Index group = 0;
  Index against = 0;
  /// Its mean distance to those trees, and theirs to each other.
  double distance = 0;
  double usual_distance = 0;
  /// The share of them that are as far from the rest.
  double p_value = kNA;
  /// How many of them have its topology.
  std::size_t same_topology = 0;
  /// Its clades, those of them that most of the trees have, and those that nearly all have and it
  /// lacks.
  std::size_t clades = 0;
  std::size_t supported = 0;
  std::size_t lacked = 0;
  /// Its root's age or its length, the central interval of theirs, and its two-sided rank.
  double extent = kNA;
  Interval usual_extents{kNA, kNA};
  double extent_p_value = kNA;
};

/// A few trees so long that, under a metric of lengths, they outweigh all the others.
struct LargeTrees {
  std::vector<Index> trees;
  /// PERMANOVA without them, and with every tree scaled to length 1.
  TestResult without;
  TestResult proportions;
};

enum class Aspect : std::uint8_t { kTopology, kHeights, kLengths };
std::string_view name_of(Aspect aspect);

struct Comparison {
  /// With the metric as it was used.
  CompareOptions options;
  Cohort cohort;
  Dependence dependence;
  /// If the trees were too many for all their pairs. The centres, the intervals and the tests are
  /// then of the sample; the picture and the clades are of every tree.
  std::optional<Sampling> sampling;
  /// Otherwise the centres are medoids.
  bool has_means = false;
  std::vector<std::string> caveats;

  std::vector<GroupSummary> groups;
  std::vector<GroupPair> pairs;
  CentreBootstrap bootstrap;
  /// Under the metric, among the groups that have several trees. NA if there are not two such.
  GroupTests tests;
  /// How many trees those tests use, once chains are thinned.
  std::size_t tested_trees = 0;
  /// The number of different permutations.
  double arrangements = 0;
  std::optional<DistanceDistributions> distributions;
  /// PERMANOVA of topology alone, if the metric also reads lengths.
  std::optional<TestResult> topology;
  /// If every tree has all its lengths.
  std::optional<LengthContrast> lengths;
  /// If the groups come from a column of numbers.
  std::optional<TestResult> trend;
  std::optional<LargeTrees> large_trees;
  std::vector<LoneTree> lone_trees;
  View view;
  /// Each tree's point on the view's map.
  Labels point_of_tree;
  CladeContrast clades;

  const GroupPair& farthest_pair() const;
  bool is_lone(Index group) const { return groups[group].trees == 1; }
};

/// Do these groups of trees differ? Throws `InputError` for a group whose several trees are one
/// unit.
Comparison compare(const TreeSet& trees, const CompareOptions& options = {},
                   const Context& context = default_context());

/// What the groups clearly differ in; see docs/methods.md for the levels.
std::vector<Aspect> differ_in(const Comparison& result);
std::vector<std::pair<std::string, TestResult>> named_tests(const Comparison& result);
std::vector<std::string> verdict(const Comparison& result);
/// "groups", "pairs", "tests", "bootstrap", "trees", "clades", "lengths" and, if asked for,
/// "distributions".
std::vector<NamedTable> tables(const Comparison& result);

std::string to_json(const Comparison& result, const Provenance& provenance);
std::vector<Figure> figures(const Comparison& result);
/// The map with the trees beside it, and the figures; see docs/report.md.
std::string to_html(const Comparison& result, const Provenance& provenance,
                    const Context& context = default_context());

}  // namespace treeatlas
