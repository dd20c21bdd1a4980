#include "present/json_steps.hpp"

namespace treeatlas {

void add_checks(Json& json, const Structure& structure) {
  json["decided_by"] = structure.deciding_check().name;
  json["checks"] = array_of(structure.checks, [](const Check& check) {
    return Json{{"name", check.name},
                {"statistic", check.statistic},
                {"limit", check.limit},
                {"passed", check.passed}};
  });
}

void add_map_findings(Json& json, const ScoredMap& map) {
  const auto& [slope, from, to] = map.correlation_dimension;
  json["cailliez_constant"] = map.fits.front().constant;
  json["correlation_dimension"] = {{"slope", slope}, {"from", from}, {"to", to}};
  json["silhouette_in_distances"] = map.silhouette;
  json["picture"] = !map.picture
                        ? Json()
                        : Json{{"k", map.picture->k},
                               {"silhouette", map.picture->silhouette},
                               {"silhouette_in_distances", map.picture->silhouette_in_distances},
                               {"invents_clusters", map.picture->invents_clusters()}};
  json["covariates"] = Json::object();
  for (std::size_t i = 0; i < map.covariates.size(); ++i)
    json["covariates"][map.covariates[i]] =
        array_of(map.scores, [&](const MapScore& score) { return score.r_squared[i]; });
  json["estimates"] = or_null(!estimates_in(map).empty(), estimates_in(map));
}

Json json_of_sampling(const std::optional<Sampling>& sampling, const ScoredMap* map) {
  constexpr std::array kReasons{"memory", "work", "asked"};
  if (!sampling) return {};
  const PlacingError& placing = sampling->placing;
  return {{"reason", kReasons.at(static_cast<std::size_t>(sampling->reason))},
          {"exact_bytes", json_of_number(std::round(sampling->exact_bytes))},
          {"exact_seconds", json_of_number(std::round(sampling->exact_seconds))},
          {"size", sampling->points.size()},
          {"population", sampling->population},
          {"landmarks", sampling->landmarks},
          {"guide", or_null(!sampling->guide.empty(), sampling->guide)},
          {"taxa_measured", or_null(sampling->taxa_measured > 0, sampling->taxa_measured)},
          {"distance_error", sampling->distance_error},
          {"held_out", placing.held_out},
          {"map_shift", placing.shift},
          {"map_shift_error", placing.shift_error},
          {"trustworthiness_error", map != nullptr ? map->score_in(2).trustworthiness_error : kNA},
          {"continuity_error", map != nullptr ? map->score_in(2).continuity_error : kNA}};
}

void add_cohort(Json& json, const Cohort& cohort) {
  json["by"] = or_null(!cohort.options.by.empty(), cohort.options.by);
  json["unit"] = or_null(!cohort.options.unit.empty(), cohort.options.unit);
  json["trees"] = cohort.trees.size();
  json["left_out"] = cohort.left_out;
}

Json json_of_view(const View& view) {
  Json json{{"kind", name_of(view.kind)}, {"labels", view.labels}};
  json["trustworthiness"] = view.map ? view.map->score_in(2).trustworthiness : kNA;
  json["continuity"] = view.map ? view.map->score_in(2).continuity : kNA;
  return json;
}

}  // namespace treeatlas
