#include "treeatlas/analysis/clades.hpp"

#include "commands/clades/hypothesis_options.hpp"
#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  CladesOptions options;
  bool taxa = false;
  Hypotheses asked;
};

Document run(Arguments& arguments, const Invocation& invocation) {
  const Context& context = invocation.context;
  const TreeSet trees = load_trees(arguments.input, context);
  if (arguments.asked.asks_anything())
    return hypothesis_document(trees, arguments.asked, arguments.options, invocation);
  const auto result = share(find_clades(trees, arguments.options, context));
  return {.main = Document::Part::kTable,
          .main_table = arguments.taxa ? "taxa" : "clades",
          .verdict = verdict(*result),
          .tables = {{"clades", clade_table(*result)}, {"taxa", taxon_table(*result)}},
          .json = lazy_json(result, invocation)};
}

}  // namespace

std::vector<Command> clades_commands() {
  Command command{"clades", "Which clades and taxa make the groups differ?"};
  Arguments& arguments = set_run(command, run);
  CladesOptions& options = arguments.options;
  command.seeds = {&options.seed};
  add_trees(command, arguments.input);
  command.add(cohort_options(options.cohort));
  command.add({flag("--clusters", options.clusters,
                    "The groups are the clusters of explore, as they are anyway for one run"),
               flag("--taxa", arguments.taxa, "Write the unstable taxa, and not the clades"),
               count("--top", options.top, 1, UINT32_MAX, "Only the first N clades")});
  command.add(sample_options(options.sample));
  add_metric(command, options.metric, arguments.input);
  add_hypothesis_options(command, arguments.asked);
  return {command};
}

}  // namespace treeatlas::commands
