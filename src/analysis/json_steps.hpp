#pragma once

#include "json_parts.hpp"
#include "treeatlas/analysis/scored_map.hpp"

namespace treeatlas {

/// What is known of a map besides its scores.
void add_map_findings(Json& json, const ScoredMap& map);

}  // namespace treeatlas
