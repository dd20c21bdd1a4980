#include <memory>

#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/analysis/steps.hpp"
#include "treeatlas/io/write_table.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  ClusterOptions options;
  Destination output;
};

void run(Arguments& arguments, const Invocation& invocation) {
  arguments.options.seed = invocation.provenance.seed;
  write_output(arguments.output, files_read(arguments.input), [&](OutputFile& out) {
    const Clustering result = cluster_trees(load_trees(arguments.input, invocation.context),
                                            arguments.options, invocation.context);
    out.write(arguments.output.json ? to_json(result, invocation.provenance)
                                    : to_tsv(result.labels));
  });
}

}  // namespace

Command cluster_command() {
  const auto arguments = std::make_shared<Arguments>();
  ClusterOptions& options = arguments->options;
  Command command = make_command("cluster", "Put the trees in k clusters.", arguments, run);
  command.add({one_of("--method", options.method, {"kmedoids", "kmeans", "minimax"},
                      "kmedoids (the default), kmeans (with the metric's own means) or minimax"),
               count("-k", options.k, 1, UINT32_MAX, "Clusters (default: 2)")});
  add_metric(command, options.metric);
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
