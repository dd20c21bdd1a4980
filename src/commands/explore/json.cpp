#include "present/json_steps.hpp"
#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

Json json_of_search(const Structure& structure) {
  const ClusterSearch& search = structure.search;
  Json json{{"k", structure.medoids.size()},
            {"silhouette", search.silhouette()},
            {"structure", name_of(structure.strength())},
            {"best_k", or_null(search.best.has_value(), search.best_k())},
            {"method", search.best ? Json(name_of(search.trials[*search.best].method)) : Json()}};
  add_checks(json, structure);
  return json;
}

Json json_of_clusters(const Exploration& result) {
  Json json = json_of_search(result.structure);
  json["sizes"] = array_of(result.clusters, [](const Cluster& c) { return c.trees.size(); });
  json["shares"] = array_of(result.clusters, &Cluster::share);
  json["medoids"] = array_of(result.clusters, [](const Cluster& c) { return c.medoid + 1; });
  json["consensus"] = array_of(result.clusters, [&](const Cluster& c) {
    return to_newick(c.consensus, result.trees.taxa());
  });
  json["labels"] = array_of(all_indices(result.trees.size()), [&](Index tree) {
    return or_null(result.label_of_tree(tree) != kNone, result.label_of_tree(tree));
  });
  return json;
}

Json json_of_map(const ScoredMap& map) {
  const std::optional<std::size_t> enough = map.trustworthy_dimensions();
  Json json{{"method", name_of(map.request.method)},
            {"trustworthy", enough.has_value()},
            {"dimensions", or_null(enough.has_value(), enough.value_or(0))},
            {"eigenvalues", map.fits.front().eigenvalues}};
  const Table quality = quality_table(map);
  for (const Table::Column& column : quality.columns()) {
    if (column.name != "dimensions" && column.name != "eigenvalue" &&
        !column.name.starts_with("r2_"))
      json[column.name] = json_of_column(column);
  }
  add_map_findings(json, map);
  return json;
}

Json json_of_cross_check(const CrossCheck& check) {
  Json json{{"metric", check.metric}};
  json.update(json_of_search(check.structure));
  json["silhouette_of_clusters"] = check.silhouette_of_clusters;
  json["variation_of_information"] = check.variation_of_information;
  json["sample"] = or_null(check.is_sample, check.points.size());
  return json;
}

Json json_of_missing(const MissingTaxa& missing, const Taxa& taxa) {
  const auto json_of_axis = [&](const MissingnessAxis& found) {
    return Json{{"axis", found.axis + 1},
                {"taxon", found.taxon ? Json(taxa.name(*found.taxon)) : Json()},
                {"correlation", found.correlation}};
  };
  return {{"taxa", missing.inventory.taxa},
          {"missing_from", missing.inventory.missing_from},
          {"left_out", array_of(missing.left_out, [](Index tree) { return tree + 1; })},
          {"estimated_pairs", missing.estimated_pairs},
          {"axes", array_of(missing.axes, json_of_axis)}};
}

}  // namespace

std::string to_json(const Exploration& result, const Provenance& provenance) {
  Json json = document(provenance);
  json["verdict"] = verdict(result);
  add_metric(json, result.options.metric);
  json["runs"] = array_of(result.trees.runs(), json_of_run);
  json["trees"] = result.trees.size();
  json["unique_topologies"] = result.unique_topologies;
  json["outliers"] = array_of(result.outlying_trees(), [](Index tree) { return tree + 1; });
  json["outlier_fence"] = result.structure.outliers.fence;
  json["clusters"] = json_of_clusters(result);
  json["peaks"] = array_of(result.structure.peaks, [](const Peak& peak) {
    return Json{{"tree", peak.tree + 1}, {"share", peak.share}};
  });
  json["cross_check"] = result.cross_check ? json_of_cross_check(*result.cross_check) : Json();
  json["map"] = json_of_map(result.map);
  json["missing"] = result.missing ? json_of_missing(*result.missing, result.trees.taxa()) : Json();
  json["sample"] = json_of_sampling(result.sampling, &result.map);
  if (result.sampling) {
    json["sample"]["mislabelled"] = result.sampling->placing.mislabelled;
    json["sample"]["silhouette_error"] = result.silhouette_error;
  }
  return text_of(json);
}

}  // namespace treeatlas
