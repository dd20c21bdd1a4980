#pragma once

// The JSON of the steps that several commands take.

#include "present/json_parts.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/points/scored_map.hpp"
#include "treeatlas/structure/structure.hpp"

namespace treeatlas {

/// The checks that clusters passed or failed, and which of them decided.
void add_checks(Json& json, const Structure& structure);

/// What is known of a map besides its scores.
void add_map_findings(Json& json, const ScoredMap& map);

/// With the errors of the `map`, if there is one. Null for the exact route.
Json json_of_sampling(const std::optional<Sampling>& sampling, const ScoredMap* map);

void add_cohort(Json& json, const Cohort& cohort);
Json json_of_view(const View& view);

}  // namespace treeatlas
