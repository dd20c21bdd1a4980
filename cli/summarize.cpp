#include "treeatlas/analysis/summarize.hpp"

#include <fmt/core.h>

#include <memory>

#include "endings.hpp"
#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/tree/rooting.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  MetricChoice metric;
  SummaryMethod method = SummaryMethod::kConsensus;
  Destination output;
};

void run(const Arguments& arguments, const Invocation& invocation) {
  write_output(arguments.output, files_read(arguments.input), [&](OutputFile& out) {
    Summary summary = summarize(load_trees(arguments.input, invocation.context), arguments.method,
                                arguments.metric, invocation.context);
    summary.tree = with_outgroup_at_base(summary.tree, arguments.input.outgroup);
    if (arguments.output.json) return out.write(to_json(summary, invocation.provenance));
    write_trees_as_named(summary.tree, arguments.output.path, out);
    if (!summary.metric) return;
    const bool is_medoid = arguments.method == SummaryMethod::kMedoid;
    print_message(
        fmt::format("the variance about {} is {:.10g} under '{}'",
                    is_medoid ? "the medoid, " + summary.tree.info(0).name + "," : "the mean",
                    summary.variance, summary.metric->name));
  });
}

}  // namespace

Command summarize_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command = make_command("summarize", "Which one tree stands for them?", arguments, run);
  command.add({one_of("--method", arguments->method, {"consensus", "medoid", "mean"},
                      "consensus (by majority rule; the default), medoid, or mean (under "
                      "bhv\nunless -m says otherwise)")});
  add_metric(command, arguments->metric);
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
