#include "treeatlas/analysis/map.hpp"

#include <fmt/core.h>

#include <cmath>

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

constexpr std::size_t kMostAxes = 200;

struct Arguments : PointInput {
  MapOptions options;
  bool cailliez = false;
  bool quality = false;
  std::optional<std::string> landmarks;
};

std::vector<Option> map_options(Arguments& arguments) {
  constexpr double kMostPerplexity = 1e4;
  MapRequest& request = arguments.options.request;
  const auto by = [&request](MapMethod method) {
    return [&request, method] { return request.method == method; };
  };
  const Scope with_free_axes{
      "a map that does not set its own number of axes, as bourgain and --landmarks do; leave out "
      "--dimensions",
      [&] { return request.method != MapMethod::kBourgain && !arguments.landmarks; }};
  return {one_of("--method", request.method, map_method_names(), "How to draw the map"),
          flag("--cailliez", arguments.cailliez,
               "For pcoa: first add the least constant that makes the distances Euclidean")
              .only_for(
                  {"--method pcoa", [&request] { return request.method <= MapMethod::kCailliez; }}),
          count("--dimensions", request.dimensions, 1, kMostAxes, "Axes").only_for(with_free_axes),
          number("--perplexity", request.perplexity, between(1, kMostPerplexity), "For tsne")
              .only_for({"--method tsne", by(MapMethod::kTsne)}),
          positions_option("--landmarks", arguments.landmarks, "Their positions, as in 1,5-10")
              .by_default("trees that are far apart")
              .only_for({"--method landmarks", by(MapMethod::kLandmarks)}),
          flag("--quality", arguments.quality,
               "Write the map's measures by dimension, and not its coordinates")};
}

std::string describe_quality(const Mapping& result) {
  const double distortion = result.stretch.distortion();
  const double stress = result.map.fits.back().stress;
  return fmt::format("trustworthiness {:.3f}, continuity {:.3f}, distortion {}{}",
                     result.map.scores.back().trustworthiness, result.map.scores.back().continuity,
                     std::isnan(distortion) ? "NA" : fmt::format("{:.3g}", distortion),
                     std::isnan(stress) ? "" : fmt::format(", stress {:.4g}", stress));
}

Document run(Arguments& arguments, const Invocation& invocation) {
  MapOptions& options = arguments.options;
  options.in_full = arguments.quality || invocation.output.json || invocation.wants_every_part;
  if (arguments.cailliez) options.request.method = MapMethod::kCailliez;
  // Trees that are named as landmarks must be among those compared.
  if (arguments.landmarks && arguments.sample.size == 0) arguments.sample.exact = true;
  const Points points = load_points(arguments, invocation.context);
  if (arguments.landmarks)
    options.request.landmarks = parse_positions(*arguments.landmarks, points.roster->size());
  const auto result = share(map_points(points, options, invocation.context));
  std::vector<NamedTable> tables{{"coordinates", result->coordinates}};
  if (options.in_full) tables.push_back({"quality", quality_table(result->map)});
  return {.main = Document::Part::kTable,
          .main_table = arguments.quality ? "quality" : "coordinates",
          .verdict = {describe_quality(*result)},
          .tables = std::move(tables),
          .json = lazy_json(result, invocation)};
}

}  // namespace

std::vector<Command> map_commands() {
  Command command{"map", "Give each tree coordinates."};
  Arguments& arguments = set_run(command, run);
  command.seeds = {&arguments.options.request.seed};
  std::vector<Option> own = map_options(arguments);
  std::ranges::move(covariate_options(arguments.options.covariates), std::back_inserter(own));
  add_points(command, arguments, own);
  return {command};
}

}  // namespace treeatlas::commands
