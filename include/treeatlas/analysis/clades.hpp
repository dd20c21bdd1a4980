#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "treeatlas/base/table.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/structure/contrast.hpp"

namespace treeatlas {

struct CladesOptions {
  /// For finding clusters, and whether the trees are rooted.
  MetricChoice metric;
  CohortOptions cohort;
  /// The groups are the clusters of `explore`, as they are without a column of groups for one run,
  /// or for files of one tree each.
  bool clusters = false;
  std::size_t top = SIZE_MAX;
  std::uint64_t seed = kDefaultSeed;
  /// For finding clusters.
  SampleOptions sample;
};

CladeContrast find_clades(const TreeSet& trees, const CladesOptions& options,
                          const Context& context = default_context());

std::vector<std::string> verdict(const CladeContrast& contrast);
std::string to_json(const CladeContrast& contrast, const Provenance& provenance);

}  // namespace treeatlas
