#include "commands/shared_options.hpp"
#include "commands/weights/weights.hpp"
#include "load/genome_places.hpp"
#include "present/genome_weights.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  /// Only its rooting counts.
  MetricChoice metric;
};

Document run(Arguments& arguments, const Invocation& invocation) {
  TreeInput& input = arguments.input;
  require_same_rooting(arguments.metric, input);
  input.needs_roots = arguments.metric.options.rooted;
  input.read.several_tips = true;
  const TreeSet trees = load_trees(input, invocation.context);
  const bool rooted = rooted_as_sample(arguments.metric, trees).options.rooted;
  const auto result = share(weigh_topologies(trees, rooted, invocation.context));
  Document document{.main = Document::Part::kTable,
                    .main_table = "weights",
                    .verdict = verdict(*result),
                    .tables = tables(*result),
                    .json = lazy_json(result, invocation)};
  if (const auto places =
          find_genome_places(Metadata(trees, {}, {}, invocation.context), invocation.context)) {
    document.figures = [result, places = *places] {
      return std::vector{genome_weights_figure(places, result->weights, result->trees.taxa())};
    };
  } else if (!invocation.output.figure.empty()) {
    throw InputError(
        "--figure plots along a genome; give --window-file a table with the columns chromosome and "
        "position");
  }
  return document;
}

}  // namespace

std::vector<Command> weights_commands() {
  Command command{"weights", "With several tips for a species, what does each topology weigh?"};
  Arguments& arguments = set_run(command, run);
  add_trees(command, arguments.input);
  command.add({flag("--rooted", arguments.metric.options.rooted,
                    "Weigh rooted topologies, as is done anyway for dated trees"),
               output_path("--figure", "FILE", command.invocation->output.figure,
                           "Also plot the weights along each chromosome, as SVG")});
  return {command};
}

}  // namespace treeatlas::commands
