#pragma once

#include <optional>
#include <string>
#include <vector>

#include "treeatlas/analysis/input.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/points/scored_map.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {

struct MapOptions {
  /// Its landmarks are trees.
  MapRequest request;
  CovariateSources covariates;
  /// Take every measure in every number of dimensions, and not only the main ones in the last.
  bool in_full = true;
};

/// Each tree gets the place of its point.
struct Mapping {
  std::optional<MetricChoice> metric;
  std::vector<std::string> caveats;
  ScoredMap map;
  /// The columns tree, axis1, axis2...
  Table coordinates;
  std::vector<std::string> landmarks;
  Stretch stretch;
  /// If the trees were too many for all their pairs. The measures are then of the sample.
  std::optional<Sampling> sampling;
};

Mapping map_points(const Points& points, const MapOptions& options,
                   const Context& context = default_context());

std::string to_json(const Mapping& result, const Provenance& provenance);

}  // namespace treeatlas
