#include "present/json_steps.hpp"
#include "treeatlas/analysis/cluster.hpp"

namespace treeatlas {

std::string to_json(const Clustering& result, const Provenance& provenance) {
  const ClusterTrial& best = result.structure.search.trials[result.best];
  Json json = measured_document(provenance, result.metric, result.caveats);
  json["method"] = name_of(best.method);
  json["k"] = result.centre_names.size();
  json["silhouette"] = best.silhouette;
  json["structure"] = name_of(result.strength());
  add_checks(json, result.structure);
  json["cost"] = best.cost;
  json["centres"] = result.centres ? json_of_newicks(*result.centres) : Json();
  json["centre_names"] = result.centre_names;
  json["labels"] = json_of_table(result.labels).at("cluster");
  json["trials"] = json_of_table(trial_table(result.structure.search.trials));
  json["agreement"] = json_of_table(result.agreement);
  json["sample"] = json_of_sampling(result.sampling, nullptr);
  return text_of(json);
}

}  // namespace treeatlas
