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
  MetricChoice metric;
  ReportOptions report;
};

void run(const Arguments& arguments, const Invocation& invocation) {
  ReportFiles files(arguments.report,
                    {"trees.tsv", "map.tsv", "quality.tsv", "clusterings.tsv", "consensus.nwk"},
                    files_read(arguments.input));
  const Exploration result =
      explore(load_trees(arguments.input, invocation.context),
              {arguments.metric, invocation.provenance.seed}, invocation.context);
  write_newick(with_outgroup_at_base(consensus_trees(result), arguments.input.outgroup),
               files["consensus.nwk"].sink());
  files.finish(result, invocation.provenance);
}

}  // namespace

Command explore_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command = make_command("explore", "What structure is in these trees?", arguments, run);
  add_metric(command, arguments->metric);
  command.add(report_options(arguments->report));
  return command;
}

}  // namespace treeatlas::cli
