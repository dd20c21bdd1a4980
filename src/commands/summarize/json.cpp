#include "present/json_parts.hpp"
#include "present/json_steps.hpp"
#include "treeatlas/analysis/summarize.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {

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
  json["sample"] = json_of_sampling(result.sampling, nullptr);
  json["log_clade_credibility"] = result.log_credibility;
  json["entropy"] = result.entropy;
  json["quartet_score"] = result.quartet_score;
  json["source"] = or_null(!result.source.empty(), result.source);
  json["last_date"] = result.last_date;
  json["years_per_unit"] = result.years_per_unit;
  json["annotations_left_out"] = result.left_out;
  if (options.node_table) json["nodes"] = json_of_table(result.nodes);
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
