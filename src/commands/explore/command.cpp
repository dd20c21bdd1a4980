#include "treeatlas/analysis/explore.hpp"

#include <memory>

#include "commands/shared_options.hpp"
#include "tree/rooting.hpp"
#include "tree/sample.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  ExploreOptions options;
};

Answer run(Arguments& arguments, const Invocation& invocation) {
  arguments.options.seed = invocation.provenance.seed;
  const auto result = share(explore(load_trees(arguments.input, invocation.context),
                                    arguments.options, invocation.context));
  Answer answer = answer_with(result, invocation);
  const std::vector<std::string>& outgroup = arguments.input.outgroup;
  answer.trees = with_outgroup_at_base(
      consensus_trees(*result), outgroup.empty() ? shared_outgroup(result->trees) : outgroup);
  return answer;
}

}  // namespace

Command explore_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command = make_command("explore", "What structure is in these trees?", arguments, run);
  command.add({one_of("--map", arguments->options.map, map_method_names(),
                      "pcoa (the default), cailliez, sammon, kruskal, cca, diffusion,\nlaplacian, "
                      "tsne, landmarks or bourgain")});
  command.add(covariate_options(arguments->options.covariates));
  command.add(sample_options(arguments->options.sample));
  add_metric(command, arguments->options.metric, arguments->input);
  command.writes = report_files([]() -> std::vector<std::string> {
    return {"trees.tsv",  "map.tsv",        "quality.tsv",  "clusterings.tsv",
            "clades.tsv", "covariates.tsv", "consensus.nwk"};
  });
  return command;
}

}  // namespace treeatlas::commands
