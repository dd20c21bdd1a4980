#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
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
  /// The mean squared distance to the centre.
  double variance = 0;
  /// Of the distance between the centres of two resamples of this group.
  Interval within{};
  /// Under sampling: its trees in the sample, and the standard error of the variance.
  double sampled = kNA;
  double variance_error = kNA;
};

struct GroupPair {
  Index first = 0;
  Index second = 0;
  /// Between the centres.
  double distance = 0;
  Interval interval{};
};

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
  /// NA if a group has under two independent trees.
  GroupTests tests;
  /// The number of different permutations.
  double arrangements = 0;
  std::optional<DistanceDistributions> distributions;
  View view;
  CladeContrast clades;

  const GroupPair& farthest_pair() const;
};

/// Do these groups of trees differ? Throws `InputError` for a group of one unit.
Comparison compare(const TreeSet& trees, const CompareOptions& options = {},
                   const Context& context = default_context());

std::vector<std::pair<std::string, TestResult>> named_tests(const Comparison& result);
std::vector<std::string> verdict(const Comparison& result);
/// "groups", "pairs", "tests", "bootstrap", "trees", "clades" and, if asked for, "distributions".
std::vector<NamedTable> tables(const Comparison& result);

std::string to_json(const Comparison& result, const Provenance& provenance);
std::vector<Figure> figures(const Comparison& result);
/// The map with the trees beside it, and the figures; see docs/report.md.
std::string to_html(const Comparison& result, const Provenance& provenance,
                    const Context& context = default_context());

}  // namespace treeatlas
