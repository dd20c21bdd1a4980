#pragma once

#include "present/json_parts.hpp"
#include "treeatlas/points/sampling.hpp"
#include "treeatlas/points/scored_map.hpp"

namespace treeatlas {

/// What is known of a map besides its scores.
void add_map_findings(Json& json, const ScoredMap& map);

/// With the errors of the `map`, if there is one. Null for the exact route.
Json json_of_sampling(const std::optional<Sampling>& sampling, const ScoredMap* map);

}  // namespace treeatlas
