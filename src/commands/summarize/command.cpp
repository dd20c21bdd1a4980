#include "treeatlas/analysis/summarize.hpp"

#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <optional>

#include "commands/endings.hpp"
#include "commands/shared_options.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  SummaryOptions options;
  std::optional<bool> nexus;
};

std::vector<std::string> describe_score(const Summary& summary) {
  if (summary.metric) {
    const bool is_medoid = summary.options.method == SummaryMethod::kMedoid;
    return {fmt::format("the variance about {} is {:.10g} under '{}'",
                        is_medoid ? "the medoid, " + summary.tree.info(0).name + "," : "the mean",
                        summary.variance, summary.metric->name)};
  }
  if (std::isnan(summary.log_credibility)) return {};
  return {fmt::format(
      "the log clade credibility of {} is {:.8g}",
      summary.source.empty() ? "the HIPSTR tree" : "the MCC tree, " + summary.source + ",",
      summary.log_credibility)};
}

Answer run(Arguments& arguments, const Invocation& invocation) {
  const bool nexus = wants_nexus(arguments.nexus, invocation.output);
  arguments.options.unrooted = arguments.input.unrooted;
  arguments.options.seed = invocation.provenance.seed;
  const auto summary = share(summarize(arguments.input, arguments.options, invocation.context));
  Answer answer = answer_with(summary, invocation, Answer::Part::kTrees);
  answer.verdict = describe_score(*summary);
  answer.trees = summary->tree;
  answer.write = [summary, nexus](OutputFile& out) {
    nexus ? write_nexus(summary->tree, out.sink())
          : write_newick(plain_trees(*summary), out.sink());
  };
  return answer;
}

}  // namespace

Command summarize_command() {
  const auto arguments = std::make_shared<Arguments>();
  SummaryOptions& options = arguments->options;
  Command command = make_command("summarize", "Which one tree stands for them?", arguments, run);
  command.add({
      one_of("--method", options.method, {kSummaryMethodNames.begin(), kSummaryMethodNames.end()},
             "consensus (the default), mcc, hipstr, medoid, or mean (under bhv\nunless -m says "
             "otherwise)"),
      {"--threshold", "X",
       "For a consensus: strict, majority (the default), greedy, or a\nfrequency to exceed, such "
       "as 0.7",
       [&options](const std::string& value) { options.threshold = parse_threshold(value); }},
      {"--heights", "NAME",
       "ca (common ancestors; the default for dated trees), median, mean,\nkeep (for mcc), or none "
       "(median lengths; the default for others)",
       [&options](const std::string& value) {
         options.heights = static_cast<Heights>(
             choice("--heights", value, {kHeightsNames.begin(), kHeightsNames.end()}));
       }},
      flag("--pooled", options.pooled,
           "Write one tree even if the runs disagree or the trees form clusters"),
      format_option(arguments->nexus),
  });
  add_metric(command, options.metric, arguments->input);
  return command;
}

}  // namespace treeatlas::commands
