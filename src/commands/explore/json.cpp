#include <numeric>
#include "present/json_rows.hpp"
#include "present/json_steps.hpp"
#include "present/json_written.hpp"
#include "structure/arrangement_trees.hpp"
#include "structure/association_words.hpp"
#include "structure/conflict_tables.hpp"
#include "structure/conflict_words.hpp"
#include "structure/find_conflicts.hpp"
#include "structure/weight_words.hpp"
#include "tree/weights.hpp"
#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

Json json_of_search(const Structure& structure) {
  const ClusterSearch& search = structure.search;
  const bool has_camps = structure.evidence == Structure::Evidence::kCamps;
  Json json{{"k", structure.medoids.size()},
            {"silhouette", structure.silhouette},
            {"structure", name_of(structure.strength())},
            {"best_k", or_null(search.best.has_value(), search.best_k())},
            {"method", search.best ? Json(name_of(search.trials[*search.best].method)) : Json()}};
  if (has_camps) json.update({{"best_k", structure.medoids.size()}, {"method", "camps"}});
  add_checks(json, structure);
  return json;
}

Json json_of_clusters(const Exploration& result) {
  Json json = json_of_search(result.structure);
  json["findings"] = array_of(result.cluster_associations, [&](const ConflictAssociation& each) {
    return describe_cluster_association(result.trees, each);
  });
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

/// The clusters that have a common topology: one with 10 trees and 5% of them.
Json json_of_peaks(const Exploration& result) {
  Json peaks = Json::array();
  if (!result.structure.has_clusters()) return peaks;
  const Topologies& topologies = result.topologies;
  const std::vector<std::size_t> counts = weighed_counts(result.trees, topologies.of_tree);
  const SmallestCluster smallest(counts);
  const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  for (const Cluster& cluster : result.clusters) {
    const auto count = [&](Index tree) { return counts[topologies.of_tree[tree]]; };
    const Index tree = std::ranges::max(cluster.trees, {}, count);
    const double share = static_cast<double>(count(tree)) / total;
    if (smallest.admits(0, count(tree))) peaks.push_back({{"tree", tree + 1}, {"share", share}});
  }
  return peaks;
}

Json json_of_conflict(const Conflicts& found, std::size_t rank, const Taxa& taxa) {
  const Conflict& conflict = found.conflicts[rank];
  const auto names = [&](const std::vector<TaxonId>& ids) { return pick(taxa.names(), ids); };
  const auto json_of_part = [&](const ConflictPart& part) {
    return names(taxa_of_part(found, part));
  };
  const auto json_of_split = [&](Index split) {
    return Json{{"taxa", names(taxa_of_split(found, conflict, split))},
                {"frequency", conflict.splits[split].frequency}};
  };
  const auto json_of_arrangement = [&](const Arrangement& arrangement) {
    return Json{{"splits", array_of(arrangement.splits, [](Index split) { return split + 1; })},
                {"trees", arrangement.trees},
                {"frequency", arrangement.frequency},
                {"newick", arrangement_newick(conflict, arrangement)}};
  };
  // The base of a conflict at the root has no taxa.
  std::span<const ConflictPart> parts = conflict.parts;
  if (parts.back().size == 0) parts = parts.first(parts.size() - 1);
  const auto [listed, unlisted, rest] = listed_arrangements(conflict);
  return {{"finding", describe_conflict(found, rank)},
          {"share", conflict.share},
          {"trees", conflict.trees},
          {"parts", array_of(parts, json_of_part)},
          {"part_names", array_of(parts, &ConflictPart::name)},
          {"splits", array_of(all_indices(conflict.splits.size()), json_of_split)},
          {"arrangements", array_of(listed, json_of_arrangement)},
          {"unlisted", unlisted == 0 ? Json()
                                     : Json{{"arrangements", unlisted},
                                            {"trees", rest.trees},
                                            {"frequency", rest.frequency}}},
          {"mover",
           conflict.mover == kNone ? Json() : Json(json_of_part(conflict.parts[conflict.mover]))}};
}

void add_conflicts(Json& json, const Exploration& result) {
  const Conflicts& found = result.conflicts;
  json["agreed"] = or_null(found.tree.has_value(), found.agreed);
  json["branches"] = or_null(found.tree.has_value(), found.branches);
  json["conflicts"] = written_array(found.conflicts.size(), [&](std::size_t rank) {
    return json_of_conflict(found, rank, result.trees.taxa());
  });
  json["topologies"] = array_of(found.topologies, [](const CountedTopology& topology) {
    return Json{
        {"newick", topology.newick}, {"trees", topology.trees}, {"frequency", topology.frequency}};
  });
  json["associations"] = array_of(result.associations, [&](const ConflictAssociation& each) {
    return Json{{"conflict", each.conflict + 1},
                {"column", or_null(!each.column.empty(), each.column)},
                {"p_value", each.p_value},
                {"finding", describe_association(result.trees, found, each)}};
  });
  json["axes"] = array_of(result.axes, [](const AxisConflict& axis) {
    return Json{{"conflict", or_null(axis.conflict != kNone, axis.conflict + 1)},
                {"r_squared", axis.r_squared}};
  });
}

Json json_of_topology_weights(const Exploration& result) {
  if (!result.weights) return {};
  const std::vector<std::string> names = topology_names(*result.weights, result.trees.taxa());
  return array_of(all_indices(names.size()), [&](Index i) {
    return Json{{"topology", names[i]}, {"weight", result.weights->means[i]}};
  });
}

}  // namespace

std::string to_json(const Exploration& result, const Provenance& provenance) {
  Json json = document(provenance);
  json["verdict"] = verdict(result);
  json["details"] = details(result);
  add_metric(json, result.options.metric);
  json["runs"] = array_of(result.trees.runs(), json_of_run);
  json["trees"] = result.trees.size();
  json["unique_topologies"] = result.unique_topologies;
  json["outliers"] = array_of(result.outlying_trees(), [](Index tree) { return tree + 1; });
  json["outlier_fence"] = result.structure.outliers.fence;
  json["clusters"] = json_of_clusters(result);
  json["peaks"] = json_of_peaks(result);
  add_conflicts(json, result);
  json["topology_weights"] = json_of_topology_weights(result);
  json["rogues"] = result.rogues;
  json["cells"] = json_of_table_rows(result.cells);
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
