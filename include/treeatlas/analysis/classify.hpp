#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/points/scored_map.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/stats/groups.hpp"

namespace treeatlas {

struct ClassifyOptions {
  MetricChoice metric;
  CohortOptions cohort;
  Voting voting;
  /// 0 holds out one unit at a time.
  std::size_t folds = 0;
  std::uint64_t seed = kDefaultSeed;
  /// Also work out a picture.
  bool draw = false;
  SampleOptions sample;
};

struct Classification {
  /// With the metric as it was used.
  ClassifyOptions options;
  Cohort cohort;
  std::vector<std::string> caveats;
  std::size_t folds = 0;
  /// Those whose neighbours are alike are held out in blocks.
  std::vector<TreeChain> chains;
  /// If the trees were too many for a matrix of all their pairs. The sample serves the picture, and
  /// each tree's distances to the `voters` are streamed.
  std::optional<Sampling> sampling;
  /// How many of the cohort's trees may be a tree's neighbours.
  std::size_t voters = 0;
  /// If not empty, a cheaper metric that first narrows those to a `shortlist` for each tree.
  std::string guide;
  std::size_t shortlist = 0;
  /// For each tree of the cohort, while its fold was held out.
  std::vector<Vote> held_out;
  /// True groups in rows, and predicted ones in columns.
  Matrix confusion;
  double accuracy = 0;
  /// Its standard error, with units as independent.
  double accuracy_error = kNA;
  /// The mean of each group's accuracy.
  double balanced_accuracy = 0;
  /// The accuracy of always naming the largest group.
  double baseline = 0;
  /// How many are independent: trees, units or blocks of a chain.
  std::size_t units = 0;

  std::vector<std::string> new_names;
  std::vector<Vote> predictions;

  /// The new trees are its extras.
  View view;
  /// On the triangle, the group predicted from the drawn distances at each cell of a grid over it,
  /// from the bottom row up; NA outside it.
  Matrix regions;
};

/// Tells groups apart by the nearest trees. The first `known` of the `trees` teach it, and the rest
/// are predicted.
Classification classify(const TreeSet& trees, std::size_t known,
                        const ClassifyOptions& options = {},
                        const Context& context = default_context());

std::vector<std::string> verdict(const Classification& result);
/// "confusion", "trees" and "predictions".
std::vector<NamedTable> tables(const Classification& result);

std::string to_json(const Classification& result, const Provenance& provenance);
/// These two need `ClassifyOptions::draw`.
std::vector<Figure> figures(const Classification& result);
/// The groups on the triangle, the spokes or a map, and the confusion table.
std::string to_html(const Classification& result, const Provenance& provenance);

}  // namespace treeatlas
