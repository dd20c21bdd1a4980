#include "treeatlas/analysis/explore.hpp"

#include <memory>

#include "report_files.hpp"
#include "shared_options.hpp"
#include "treeatlas/io/write_trees.hpp"
#include "treeatlas/tree/rooting.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  ExploreOptions options;
  ReportOptions report;
};

void run(Arguments& arguments, const Invocation& invocation) {
  arguments.options.seed = invocation.provenance.seed;
  ReportFiles files(arguments.report,
                    {"trees.tsv", "map.tsv", "quality.tsv", "clusterings.tsv", "clades.tsv",
                     "covariates.tsv", "consensus.nwk"},
                    files_read(arguments.input, arguments.options.covariates.files()));
  const Exploration result = explore(load_trees(arguments.input, invocation.context),
                                     arguments.options, invocation.context);
  write_newick(with_outgroup_at_base(consensus_trees(result), arguments.input.outgroup),
               files["consensus.nwk"].sink());
  files.draw(result);
  files.finish(result, invocation.provenance);
}

}  // namespace

Command explore_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command = make_command("explore", "What structure is in these trees?", arguments, run);
  command.add({one_of("--map", arguments->options.map, map_method_names(),
                      "pcoa (the default), cailliez, sammon, kruskal, cca, diffusion,\nlaplacian, "
                      "tsne, landmarks or bourgain")});
  command.add(covariate_options(arguments->options.covariates));
  add_metric(command, arguments->options.metric);
  command.add(report_options(arguments->report));
  command.add({figures_option(arguments->report)});
  return command;
}

}  // namespace treeatlas::cli
