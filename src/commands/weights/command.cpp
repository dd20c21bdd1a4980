#include "commands/shared_options.hpp"
#include "commands/weights/weights.hpp"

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
  return {.main = Document::Part::kTable,
          .main_table = "weights",
          .verdict = verdict(*result),
          .tables = tables(*result),
          .json = lazy_json(result, invocation)};
}

}  // namespace

std::vector<Command> weights_commands() {
  Command command{"weights", "With several tips for a species, what does each topology weigh?"};
  Arguments& arguments = set_run(command, run);
  add_trees(command, arguments.input);
  command.add({flag("--rooted", arguments.metric.options.rooted,
                    "Weigh rooted topologies, as is done anyway for dated trees")});
  return {command};
}

}  // namespace treeatlas::commands
