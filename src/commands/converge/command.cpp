#include "treeatlas/analysis/converge.hpp"

#include <algorithm>
#include <filesystem>

#include "commands/shared_options.hpp"
#include "load/log_file.hpp"

namespace treeatlas::commands {
namespace {

constexpr int kUnconverged = 3;

struct Arguments {
  TreeInput input = input_after_burnin();
  ConvergeOptions options;
  bool fail_unconverged = false;
};

/// A shell leaves all but the first file of `--log run*.p` among the trees. They are told by their
/// endings, unless all the files are alike: RevBayes can write its trees into a log.
void take_logs_from_trees(std::vector<std::string>& trees, std::vector<std::string>& logs) {
  const auto is_log = [given = logs](const std::string& path) {
    const std::filesystem::path own(path);
    return is_named_as_log(path) || std::ranges::any_of(given, [&](const std::string& log) {
             return own.extension() == std::filesystem::path(log).extension() &&
                    (own.extension() == ".tsv" || own.extension() == ".csv");
           });
  };
  if (std::ranges::all_of(trees, is_log)) return;
  std::ranges::copy_if(trees, std::back_inserter(logs), is_log);
  std::erase_if(trees, is_log);
}

Option least_ess_option(std::optional<std::size_t>& least) {
  return {"--min-ess",
          Type::kWholeNumber,
          "N",
          "A fixed limit: the least effective sample size of anything in each run",
          [&least](const std::string& value) {
            least = parse_count("--min-ess", value, 1, UINT32_MAX);
          },
          "200, allowing for chance"};
}

Document run(Arguments& arguments, const Invocation& invocation) {
  take_logs_from_trees(arguments.input.paths, arguments.options.logs);
  const auto result = share(converge(load_chains(arguments.input, invocation.context),
                                     arguments.options, invocation.context));
  Document document = report_document(result, invocation);
  if (arguments.fail_unconverged && !result->converged()) document.exit_status = kUnconverged;
  return document;
}

}  // namespace

std::vector<Command> converge_commands() {
  Command command{"converge", "Did my MCMC runs sample the same trees and parameters, and enough?"};
  Arguments& arguments = set_run(command, run);
  ConvergeOptions& options = arguments.options;
  add_trees(command, arguments.input);
  command.add({
      flag("--fail-unconverged", arguments.fail_unconverged,
           "Exit with status 3, after writing the files, unless the runs converged")
          .with(&Option::is_for_shell, true),
      input_files("--log", Reads::kTable, options.logs,
                  "An MCMC log whose parameters to judge; one beside the trees is found unasked"),
      flag("--no-logs", options.finds_logs, "Do not look for logs beside the trees"),
      number("--max-asdsf", options.max_asdsf, between(0, 1), "A fixed limit for the ASDSF")
          .by_default("0.01, or what chance gives"),
      number("--max-difference", options.max_difference, between(0, 1),
             "A fixed limit for the largest split difference")
          .by_default("0.1, or what chance gives"),
      number("--max-rhat", options.max_rhat, above(1), "A fixed limit for each R-hat")
          .by_default("1.01, or what chance gives"),
      least_ess_option(options.min_ess),
  });
  add_metric(command, options.metric, arguments.input);
  std::ranges::find(command.options, "--metric", &Option::long_name)->default_text =
      "rf, and cid for the map if that is quick";
  command.writes = report_files([]() -> std::vector<std::string> {
    return {"runs.tsv", "splits.tsv",   "clades.tsv",     "trace.tsv",
            "map.tsv",  "criteria.tsv", "parameters.tsv", "ages.tsv"};
  });
  return {command};
}

}  // namespace treeatlas::commands
