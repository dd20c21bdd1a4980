#include "treeatlas/analysis/map.hpp"

#include <fmt/core.h>

#include "load/covariates.hpp"
#include "points/sample_plan.hpp"
#include "present/json_steps.hpp"
#include "stats/distortion.hpp"
#include "stats/embeddings.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {

namespace {

/// Gives the sample's map a place for every point, and says so.
void place_on_map(Mapping& result, Points points, const Context& context) {
  ScoredMap& map = result.map;
  const Matrix principal =
      map.request.method == MapMethod::kPcoa
          ? map.fits.back().axes
          : embed(points.distances, {.dimensions = kMostDimensions}, false, context).back().axes;
  extend_map(map, place_every_point(points, Labels(points.sample.size()), principal, map, context),
             points.sample);
  context.notice(result.caveats.emplace_back(
      on_sample_and_placing(points, "the map and its measures are", false)));
  result.sampling = points.sampling;
}

}  // namespace

Mapping map_points(const Points& points, const MapOptions& options, const Context& context) {
  constexpr std::size_t kMostPairs = 8 * PairSample::kMostPairs;
  const Matrix& distances = points.distances;
  const Table covariates = points.trees
                               ? covariates_of(*points.trees, options.covariates, context)
                               : covariates_of(*points.roster, options.covariates, context);
  MapRequest request = options.request;
  if (points.sampling && !request.landmarks.empty())
    throw InputError("a sample may lack the trees of --landmarks; leave out --sample");
  request.landmarks = pick(points.distinct.of_tree, request.landmarks);
  const bool every = options.in_full || is_nested(request.method);
  Mapping result{points.metric, points.caveats, draw_map(distances, request, every, context)};
  ScoredMap& map = result.map;
  compare_clusterings(map, distances, all_indices(distances.rows()), points.counts, nullptr,
                      context);
  if (options.in_full) measure_distortion(map, distances, kMostPairs, context);
  result.stretch = stretch_of(distances, map.fits.back().axes, context);
  if (points.sampling) place_on_map(result, points, context);
  explain_covariates(map, covariates, points.distinct.of_tree);

  const Embedding& fit = map.fits.back();
  std::vector<std::string> remarks = cautions(map);
  if (fit.axes.rows() < request.dimensions && request.landmarks.empty() &&
      request.method != MapMethod::kBourgain)
    remarks.push_back(
        fmt::format("these distances give only {}", counted(fit.axes.rows(), "axis", "axes")));
  if (options.in_full) remarks.push_back(estimates_in(map));
  for (const std::string& remark : remarks) {
    if (!remark.empty()) context.notice(result.caveats.emplace_back(remark));
  }
  result.landmarks =
      pick(points.roster->names(), options.request.landmarks.empty()
                                       ? pick(points.distinct.first_tree, fit.landmarks)
                                       : options.request.landmarks);
  result.coordinates.add("tree", points.roster->names());
  for (std::size_t axis = 0; axis < fit.axes.rows(); ++axis) {
    result.coordinates.add_each(fmt::format("axis{}", axis + 1), points.distinct.of_tree,
                                [&](Index point) { return fit.axes(axis, point); });
  }
  return result;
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
  json["sample"] = json_of_sampling(result.sampling, &result.map);
  return text_of(json);
}

}  // namespace treeatlas
