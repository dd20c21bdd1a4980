#include "treeatlas/analysis/converge.hpp"

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

constexpr int kUnconverged = 3;

struct Arguments {
  TreeInput input = input_after_burnin();
  ConvergeOptions options;
  bool fail_unconverged = false;
};

Document run(Arguments& arguments, const Invocation& invocation) {
  const auto result = share(converge(load_chains(arguments.input, invocation.context),
                                     arguments.options, invocation.context));
  Document document = report_document(result, invocation);
  if (arguments.fail_unconverged && !result->converged()) document.exit_status = kUnconverged;
  return document;
}

}  // namespace

std::vector<Command> converge_commands() {
  Command command{"converge", "Did my MCMC runs sample the same trees, and enough of them?"};
  Arguments& arguments = set_run(command, run);
  ConvergeOptions& options = arguments.options;
  add_trees(command, arguments.input);
  command.add({
      flag("--fail-unconverged", arguments.fail_unconverged,
           "Exit with status 3, after writing the files, unless the runs converged")
          .with(&Option::is_for_shell, true),
      number("--max-asdsf", options.max_asdsf, between(0, 1), "The ASDSF must be lower"),
      number("--max-difference", options.max_difference, between(0, 1),
             "So must the largest split difference"),
      count("--min-ess", options.min_ess, 1, UINT32_MAX,
            "The least effective sample size of each run"),
  });
  add_metric(command, options.metric, arguments.input);
  command.writes = report_files([]() -> std::vector<std::string> {
    return {"runs.tsv", "splits.tsv", "clades.tsv", "trace.tsv", "map.tsv"};
  });
  return {command};
}

}  // namespace treeatlas::commands
