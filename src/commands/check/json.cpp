#include "present/json_parts.hpp"
#include "treeatlas/analysis/inventory.hpp"

namespace treeatlas {

std::string to_json(const Inventory& inventory, const Provenance& provenance) {
  Json json = document(provenance);
  json["trees"] = inventory.trees;
  json["taxa"] = inventory.taxa;
  json["missing_from"] = inventory.missing_from;
  json["alike_names"] = array_of(inventory.alike_names, [](const auto& names) {
    return Json::array({names.first, names.second});
  });
  json["fewest_leaves"] = inventory.fewest_leaves;
  json["most_leaves"] = inventory.most_leaves;
  json["unique_topologies"] = inventory.unique_topologies;
  json["rooted"] = inventory.rooted;
  json["with_lengths"] = inventory.with_lengths;
  json["with_negative_lengths"] = inventory.with_negative_lengths;
  json["with_polytomies"] = inventory.with_polytomies;
  json["weighted"] = inventory.weighted;
  json["runs"] = array_of(inventory.runs, json_of_run);
  return text_of(json);
}

}  // namespace treeatlas
