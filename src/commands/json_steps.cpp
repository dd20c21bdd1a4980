// The JSON of one clustering, and of one map.

#include "present/json_steps.hpp"

#include "treeatlas/analysis/cluster.hpp"
#include "treeatlas/analysis/map.hpp"
#include "treeatlas/io/write_trees.hpp"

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
          {"held_out", placing.held_out},
          {"map_shift", placing.shift},
          {"map_shift_error", placing.shift_error},
          {"trustworthiness_error", map != nullptr ? map->score_in(2).trustworthiness_error : kNA},
          {"continuity_error", map != nullptr ? map->score_in(2).continuity_error : kNA}};
}

std::string to_json(const Clustering& result, const Provenance& provenance) {
  const ClusterTrial& best = result.structure.search.trials[result.best];
  Json json = measured_document(provenance, result.metric, result.caveats);
  json["method"] = name_of(best.method);
  json["k"] = result.centre_names.size();
  json["silhouette"] = best.silhouette;
  json["structure"] = name_of(result.strength());
  add_checks(json, result.structure);
  json["cost"] = best.cost;
  json["centres"] =
      !result.centres ? Json() : array_of(result.centres->trees(), [&](const Tree& tree) {
        return to_newick(tree, result.centres->taxa());
      });
  json["centre_names"] = result.centre_names;
  json["labels"] = json_of_column(result.labels.columns()[1]);
  json["trials"] = json_of_table(trial_table(result.structure.search.trials));
  json["agreement"] = json_of_table(result.agreement);
  return text_of(json);
}

std::string to_json(const Mapping& result, const Provenance& provenance) {
  const MapScore& score = result.map.scores.back();
  Json json = measured_document(provenance, result.metric, result.caveats);
  json["method"] = name_of(result.map.request.method);
  json["dimensions"] = score.dimensions;
  json["stress"] = result.map.fits.back().stress;
  json["trustworthiness"] = score.trustworthiness;
  json["continuity"] = score.continuity;
  json["correlation"] = score.correlation;
  json["kendall"] = score.kendall;
  json["tree_extension"] = score.tree_extension;
  json["distortion"] = result.stretch.distortion();
  json["least_ratio"] = result.stretch.least;
  json["most_ratio"] = result.stretch.most;
  json["landmarks"] = result.landmarks;
  add_map_findings(json, result.map);
  json["quality"] = json_of_table(quality_table(result.map));
  json["coordinates"] = json_of_table(result.coordinates);
  return text_of(json);
}

}  // namespace treeatlas
