#include "treeatlas/analysis/converge.hpp"

#include <memory>

#include "report_files.hpp"
#include "shared_options.hpp"

namespace treeatlas::cli {
namespace {

constexpr int kUnconverged = 3;

struct Arguments {
  TreeInput input = input_after_burnin();
  ConvergeOptions options;
  ReportOptions report;
  bool fail_unconverged = false;
  int status = 0;
};

void run(Arguments& arguments, const Invocation& invocation) {
  ReportFiles files(arguments.report,
                    {"runs.tsv", "splits.tsv", "clades.tsv", "trace.tsv", "map.tsv"},
                    files_read(arguments.input));
  const Convergence result = converge(load_chains(arguments.input, invocation.context),
                                      arguments.options, invocation.context);
  files.draw(result);
  files.finish(result, invocation.provenance);
  if (arguments.fail_unconverged && !result.converged()) arguments.status = kUnconverged;
}

}  // namespace

Command converge_command() {
  const auto arguments = std::make_shared<Arguments>();
  ConvergeOptions& options = arguments->options;
  Command command = make_command(
      "converge", "Did my MCMC runs sample the same trees, and enough of them?", arguments, run);
  command.add({
      flag("--fail-unconverged", arguments->fail_unconverged,
           "Exit with status 3, after writing the files, unless the runs converged"),
      between("--max-asdsf", options.max_asdsf, 0, 1, "The ASDSF must be lower (default: 0.01)"),
      between("--max-difference", options.max_difference, 0, 1,
              "So must the largest split difference (default: 0.1)"),
      count("--min-ess", options.min_ess, 1, UINT32_MAX,
            "The least effective sample size of each run (default: 200)"),
  });
  add_metric(command, options.metric);
  command.add(report_options(arguments->report));
  command.add({figures_option(arguments->report)});
  command.status = [arguments] { return arguments->status; };
  return command;
}

}  // namespace treeatlas::cli
