#include "treeatlas/analysis/converge.hpp"

#include <memory>

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

constexpr int kUnconverged = 3;

struct Arguments {
  TreeInput input = input_after_burnin();
  ConvergeOptions options;
  bool fail_unconverged = false;
};

Answer run(Arguments& arguments, const Invocation& invocation) {
  const auto result = share(converge(load_chains(arguments.input, invocation.context),
                                     arguments.options, invocation.context));
  Answer answer = answer_with(result, invocation);
  if (arguments.fail_unconverged && !result->converged()) answer.exit_status = kUnconverged;
  return answer;
}

}  // namespace

Command converge_command() {
  const auto arguments = std::make_shared<Arguments>();
  ConvergeOptions& options = arguments->options;
  Command command = make_command(
      "converge", "Did my MCMC runs sample the same trees, and enough of them?", arguments, run);
  command.add({flag("--fail-unconverged", arguments->fail_unconverged,
                    "Exit with status 3, after writing the files, unless the runs converged")});
  command.options.back().is_for_shell = true;
  command.add({
      between("--max-asdsf", options.max_asdsf, 0, 1, "The ASDSF must be lower (default: 0.01)"),
      between("--max-difference", options.max_difference, 0, 1,
              "So must the largest split difference (default: 0.1)"),
      count("--min-ess", options.min_ess, 1, UINT32_MAX,
            "The least effective sample size of each run (default: 200)"),
  });
  add_metric(command, options.metric, arguments->input);
  command.writes = report_files([]() -> std::vector<std::string> {
    return {"runs.tsv", "splits.tsv", "clades.tsv", "trace.tsv", "map.tsv"};
  });
  return command;
}

}  // namespace treeatlas::commands
