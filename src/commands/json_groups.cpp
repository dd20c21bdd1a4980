// The JSON of the analyses of groups and centres.

#include "present/json_parts.hpp"
#include "present/json_steps.hpp"
#include "treeatlas/analysis/classify.hpp"
#include "treeatlas/analysis/compare.hpp"
#include "treeatlas/analysis/summarize.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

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

const ScoredMap* map_of(const View& view) { return view.map ? &*view.map : nullptr; }

Json json_of_rows(const Matrix& matrix) {
  return array_of(all_indices(matrix.rows()),
                  [&](Index row) { return array_of(matrix.row(row), json_of_number); });
}

}  // namespace

std::string to_json(const Comparison& result, const Provenance& provenance) {
  const std::vector<std::string>& names = result.cohort.group_names;
  Json json = measured_document(provenance, result.options.metric, result.caveats);
  json["verdict"] = verdict(result);
  add_cohort(json, result.cohort);
  json["centres"] = result.has_means ? "means" : "medoids";
  json["centroid_distance"] = result.farthest_pair().distance;
  json["interval"] = result.farthest_pair().interval;
  json["level"] = result.options.level;
  json["replicates"] = result.options.bootstrap.replicates;
  json["subsample"] =
      or_null(result.options.bootstrap.subsample > 0, result.options.bootstrap.subsample);
  json["permutations"] = result.options.permutations;
  json["p_value"] = result.tests.location.p_value;
  json["r_squared"] = result.tests.r_squared;
  for (const auto& [name, test] : named_tests(result))
    json["tests"][name] = {{"statistic", test.statistic}, {"p_value", test.p_value}};
  json["groups"] = array_of(all_indices(names.size()), [&](Index i) {
    const GroupSummary& group = result.groups[i];
    return Json{{"name", names[i]},
                {"trees", group.trees},
                {"units", group.units},
                {"variance", group.variance},
                {"variance_error", group.variance_error},
                {"within_interval", group.within},
                {"newick", to_newick(group.centre, result.cohort.trees.taxa())}};
  });
  json["pairs"] = array_of(result.pairs, [&](const GroupPair& pair) {
    return Json{{"groups", Json::array({names[pair.first], names[pair.second]})},
                {"centroid_distance", pair.distance},
                {"interval", pair.interval}};
  });
  json["chains"] = array_of(result.dependence.chains, [](const Dependence::Chain& chain) {
    return Json{{"run", chain.run}, {"trees", chain.trees}, {"lag", chain.lag}};
  });
  json["view"] = json_of_view(result.view);
  json["sample"] = json_of_sampling(result.sampling, map_of(result.view));
  return text_of(json);
}

std::string to_json(const Classification& result, const Provenance& provenance) {
  Json json = measured_document(provenance, result.options.metric, result.caveats);
  json["verdict"] = verdict(result);
  add_cohort(json, result.cohort);
  json["k"] = result.options.voting.neighbours;
  json["weighted"] = result.options.voting.weighted;
  json["folds"] = result.folds;
  json["accuracy"] = result.accuracy;
  json["balanced_accuracy"] = result.balanced_accuracy;
  json["baseline"] = result.baseline;
  json["groups"] = result.cohort.group_names;
  json["confusion"] = json_of_rows(result.confusion);
  const std::vector<NamedTable> all = tables(result);
  json["held_out"] = json_of_table(all[1].table);
  json["predictions"] = json_of_table(all[2].table);
  json["sample"] = json_of_sampling(result.sampling, map_of(result.view));
  if (result.sampling) {
    json["sample"]["voters"] = result.voters;
    json["sample"]["shortlist"] = or_null(result.shortlist > 0, result.shortlist);
    json["sample"]["shortlist_by"] = or_null(result.shortlist > 0, result.guide);
    json["sample"]["accuracy_error"] = result.accuracy_error;
  }
  if (result.options.draw) {
    json["view"] = json_of_view(result.view);
    json["view"]["regions"] = json_of_rows(result.regions);
  }
  return text_of(json);
}

std::string to_json(const Summary& result, const Provenance& provenance) {
  const SummaryOptions& options = result.options;
  const TreeSet trees = plain_trees(result);
  Json json = measured_document(provenance, result.metric, result.caveats);
  json["method"] = kSummaryMethodNames[static_cast<std::size_t>(options.method)];
  if (!result.metric) json["rooted"] = options.metric.options.rooted;
  json["threshold"] = options.threshold.value_or(kNA);
  json["heights"] =
      options.heights ? Json(kHeightsNames[static_cast<std::size_t>(*options.heights)]) : Json();
  json["trees"] = result.trees;
  json["name"] = trees.info(0).name;
  json["newick"] = to_newick(trees[0], trees.taxa());
  json["variance"] = result.variance;
  json["log_clade_credibility"] = result.log_credibility;
  json["source"] = or_null(!result.source.empty(), result.source);
  json["modes_from"] = or_null(!result.modes_from.empty(), result.modes_from);
  json["modes"] = array_of(all_indices(result.modes.size()), [&](Index i) {
    const Mode& mode = result.modes[i];
    return Json{{"name", trees.info(i + 1).name},
                {"trees", mode.trees},
                {"share", mode.share},
                {"runs", mode.runs},
                {"log_clade_credibility", mode.log_credibility},
                {"newick", to_newick(trees[i + 1], trees.taxa())}};
  });
  return text_of(json);
}

}  // namespace treeatlas
