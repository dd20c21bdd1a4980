#include "treeatlas/analysis/explore.hpp"

#include "commands/shared_options.hpp"
#include "tree/rooting.hpp"
#include "tree/sample.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  ExploreOptions options;
};

Document run(Arguments& arguments, const Invocation& invocation) {
  arguments.options.outgroup = arguments.input.outgroup;
  arguments.input.read.several_tips = true;
  const auto result = share(explore(load_trees(arguments.input, invocation.context),
                                    arguments.options, invocation.context));
  if (!arguments.input.read.window_files.empty() && !result->genome) {
    invocation.context.warn(
        "nothing is plotted along the genome, since the window file lacks a column headed "
        "chromosome, or one headed start or position");
  }
  Document document = report_document(result, invocation);
  const std::vector<std::string>& outgroup = arguments.input.outgroup;
  document.trees = with_outgroup_at_base(
      consensus_trees(*result), outgroup.empty() ? shared_outgroup(result->trees) : outgroup);
  return document;
}

}  // namespace

std::vector<Command> explore_commands() {
  Command command{"explore", "What structure is in these trees?"};
  Arguments& arguments = set_run(command, run);
  ExploreOptions& options = arguments.options;
  command.seeds = {&options.seed};
  add_trees(command, arguments.input);
  command.add({one_of("--map", options.map, map_method_names(), "How to draw the map")});
  command.add(covariate_options(options.covariates));
  command.add(sample_options(options.sample));
  add_metric(command, options.metric, arguments.input);
  command.writes = report_files([]() -> std::vector<std::string> {
    return {"trees.tsv",        "map.tsv",        "quality.tsv",   "clusterings.tsv",
            "clades.tsv",       "covariates.tsv", "conflicts.tsv", "arrangements.tsv",
            "associations.tsv", "consensus.nwk"};
  });
  return {command};
}

}  // namespace treeatlas::commands
