#include "treeatlas/analysis/map.hpp"

#include <fmt/core.h>

#include <cmath>
#include <memory>

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

constexpr std::size_t kMostAxes = 200;

struct Arguments : PointInput {
  MapOptions options;
  bool cailliez = false;
  bool quality = false;
  std::string landmarks;
  /// 0 if not given.
  std::size_t dimensions = 0;
};

void settle(Arguments& arguments) {
  MapRequest& request = arguments.options.request;
  if (arguments.cailliez) {
    if (request.method > MapMethod::kCailliez) throw InputError("--cailliez is for --method pcoa");
    request.method = MapMethod::kCailliez;
  }
  if (!arguments.landmarks.empty() && request.method != MapMethod::kLandmarks) {
    throw InputError("--landmarks is for --method landmarks");
  }
  if (arguments.dimensions > 0) {
    if (request.method == MapMethod::kBourgain)
      throw InputError("--method bourgain sets its own number of axes; leave out --dimensions");
    if (!arguments.landmarks.empty())
      throw InputError("--landmarks gives one axis for each landmark; leave out --dimensions");
    request.dimensions = arguments.dimensions;
  }
}

std::string describe_quality(const Mapping& result) {
  const double distortion = result.stretch.distortion();
  const double stress = result.map.fits.back().stress;
  return fmt::format("trustworthiness {:.3f}, continuity {:.3f}, distortion {}{}",
                     result.map.scores.back().trustworthiness, result.map.scores.back().continuity,
                     std::isnan(distortion) ? "NA" : fmt::format("{:.3g}", distortion),
                     std::isnan(stress) ? "" : fmt::format(", stress {:.4g}", stress));
}

Answer run(Arguments& arguments, const Invocation& invocation) {
  MapOptions& options = arguments.options;
  options.request.seed = invocation.provenance.seed;
  options.in_full = arguments.quality || invocation.output.json || invocation.wants_every_part;
  settle(arguments);
  const Points points = load_points(arguments, invocation.context);
  if (!arguments.landmarks.empty())
    options.request.landmarks = parse_positions(arguments.landmarks, points.roster->size());
  const auto result = share(map_points(points, options, invocation.context));
  Answer answer = answer_with(result, invocation, Answer::Part::kTable);
  answer.verdict = {describe_quality(*result)};
  answer.tables = {{"coordinates", result->coordinates}};
  if (options.in_full) answer.tables.push_back({"quality", quality_table(result->map)});
  if (arguments.quality) std::swap(answer.tables.front(), answer.tables.back());
  return answer;
}

}  // namespace

Command map_command() {
  constexpr double kMostPerplexity = 1e4;
  const auto arguments = std::make_shared<Arguments>();
  MapRequest& request = arguments->options.request;
  Command command = make_command("map", "Give each tree coordinates.", arguments, run);
  command.add(
      {one_of("--method", request.method, map_method_names(),
              "pcoa (the default), cailliez, sammon, kruskal, cca, diffusion,\nlaplacian, tsne, "
              "landmarks or bourgain"),
       flag("--cailliez", arguments->cailliez,
            "For pcoa: first add the least constant that makes the distances Euclidean"),
       count("--dimensions", arguments->dimensions, 1, kMostAxes, "Axes (default: 2)"),
       between("--perplexity", request.perplexity, 1, kMostPerplexity, "For tsne (default: 30)"),
       text("--landmarks", "LIST", arguments->landmarks,
            "Their positions, as in 1,5-10 (default: trees that are far apart)"),
       flag("--quality", arguments->quality,
            "Write the map's measures by dimension, and not its coordinates")});
  command.add(covariate_options(arguments->options.covariates));
  add_point_input(command, *arguments);
  return command;
}

}  // namespace treeatlas::commands
