#include <fmt/core.h>

#include <cmath>
#include <memory>

#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/analysis/steps.hpp"
#include "treeatlas/io/write_table.hpp"

namespace treeatlas::cli {
namespace {

constexpr std::size_t kMostAxes = 200;

struct Arguments {
  TreeInput input = input_after_burnin();
  MapOptions options;
  std::string landmarks;
  /// 0 if not given.
  std::size_t dimensions = 0;
  Destination output;
};

void run(Arguments& arguments, const Invocation& invocation) {
  MapOptions& options = arguments.options;
  options.seed = invocation.provenance.seed;
  if (!arguments.landmarks.empty() && options.method != MapOptions::Method::kLandmarks) {
    throw InputError("--landmarks is for --method landmarks");
  }
  if (arguments.dimensions > 0) {
    if (options.method == MapOptions::Method::kBourgain)
      throw InputError("--method bourgain sets its own number of axes; leave out --dimensions");
    if (!arguments.landmarks.empty())
      throw InputError("--landmarks gives one axis for each landmark; leave out --dimensions");
    options.dimensions = arguments.dimensions;
  }
  write_output(arguments.output, files_read(arguments.input), [&](OutputFile& out) {
    const TreeSet trees = load_trees(arguments.input, invocation.context);
    if (!arguments.landmarks.empty())
      options.landmarks = parse_positions(arguments.landmarks, trees.size());
    const Mapping result = map_trees(trees, options, invocation.context);
    if (arguments.output.json) return out.write(to_json(result, invocation.provenance));
    out.write(to_tsv(result.coordinates));
    const double distortion = result.stretch.distortion();
    print_message(fmt::format("trustworthiness {:.3f}, continuity {:.3f}, distortion {}",
                              result.quality.trustworthiness, result.quality.continuity,
                              std::isnan(distortion) ? "NA" : fmt::format("{:.3g}", distortion)));
  });
}

}  // namespace

Command map_command() {
  const auto arguments = std::make_shared<Arguments>();
  MapOptions& options = arguments->options;
  Command command = make_command("map", "Give each tree coordinates.", arguments, run);
  command.add({one_of("--method", options.method, {"pcoa", "landmarks", "bourgain"},
                      "pcoa (the default), landmarks (distances to some of the trees) or bourgain"),
               count("--dimensions", arguments->dimensions, 1, kMostAxes,
                     "For pcoa and landmarks (default: 2)"),
               text("--landmarks", "LIST", arguments->landmarks,
                    "Their positions, as in 1,5-10 (default: trees that are far apart)")});
  add_metric(command, options.metric);
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
