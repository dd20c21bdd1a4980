// The JSON and the page of the workflows on ranked trees.

#include "present/json_parts.hpp"
#include "present/page.hpp"
#include "treeatlas/analysis/ranked.hpp"

namespace treeatlas {
namespace {

Json json_of_side(const RankedBall::Side& side) {
  return {{"count", side.count},
          {"first", or_null(side.count > 0, side.first)},
          {"last", or_null(side.count > 0, side.last)}};
}

Json json_of_line(const RankedPicture::Line& line) {
  return {{"name", line.name}, {"x", line.x}, {"y", line.y}};
}

}  // namespace

std::string to_json(const RankedMean& result, const Provenance& provenance) {
  const ranked::Mean& mean = result.mean;
  Json json = document(provenance);
  json["metric"] = result.with_times ? "genealogy" : "ranked";
  json["leaves"] = mean.trees.front().leaf_count();
  json["energy"] = mean.energy;
  json["lower_bound"] = mean.lower_bound;
  json["optimal"] = mean.optimal;
  json["scope"] = or_null(!mean.scope.empty(), mean.scope);
  json["codes"] = array_of(mean.trees, &ranked::Genealogy::code);
  json["times"] = or_null(result.with_times, array_of(mean.trees, &ranked::Genealogy::times));
  json["newick"] = json_of_newicks(ranked::to_tree_set(mean.trees));
  json["variance"] = mean.variance;
  json["entropy"] = result.entropy;
  json["medoid"] = or_null(!result.medoid.empty(), result.medoid);
  json["medoid_variance"] = mean.medoid_variance;
  json["caveats"] = result.caveats;
  return text_of(json);
}

std::string to_json(const RankedBall& result, const Provenance& provenance) {
  Json json = document(provenance);
  json["level"] = result.level;
  json["centre"] = result.centre;
  json["radius"] = std::sqrt(result.squared_radius);
  json["squared_radius"] = json_of_number(result.squared_radius);
  json["mass"] = result.mass;
  json["size"] = result.size;
  json["negative"] = json_of_side(result.negative);
  json["positive"] = json_of_side(result.positive);
  json["caveats"] = result.caveats;
  return text_of(json);
}

std::string to_json(const RankedTest& result, const Provenance& provenance) {
  Json json = document(provenance);
  json["method"] = result.method;
  json["trees"] = result.trees;
  json["trees_used"] = result.trees_used;
  json["statistic"] = result.statistic;
  json["degrees_of_freedom"] = result.degrees_of_freedom;
  json["p_value"] = result.p_value;
  json["simulations"] = result.simulations;
  json["verdict"] = verdict(result);
  return text_of(json);
}

std::string to_json(const RankedPicture& result, const Provenance& provenance) {
  Json json = document(provenance);
  json["verdict"] = result.verdict;
  json["agree"] = result.agree ? Json(*result.agree) : Json();
  json["samples"] = array_of(result.samples, [](const RankedPicture::Sample& sample) {
    return Json{{"trees", json_of_line(sample.trees)},
                {"mean", json_of_line(sample.mean)},
                {"hull", json_of_line(sample.hull)},
                {"variance", sample.variance},
                {"signed_distances", sample.signed_distances},
                {"drawings", array_of(sample.drawings, json_of_line)}};
  });
  return text_of(json);
}

std::string to_html(const RankedPicture& result, const Provenance& provenance) {
  return to_html({"What shape do these trees take?", verdict(result), to_json(result, provenance)},
                 embedded_file("src/commands/ranked/page.html"),
                 embedded_file("src/commands/ranked/page.js"));
}

}  // namespace treeatlas
