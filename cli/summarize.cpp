#include "treeatlas/analysis/summarize.hpp"

#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <optional>

#include "endings.hpp"
#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  SummaryOptions options;
  std::optional<bool> nexus;
  Destination output;
};

void print_score(const Summary& summary) {
  if (summary.metric) {
    const bool is_medoid = summary.options.method == SummaryMethod::kMedoid;
    print_message(
        fmt::format("the variance about {} is {:.10g} under '{}'",
                    is_medoid ? "the medoid, " + summary.tree.info(0).name + "," : "the mean",
                    summary.variance, summary.metric->name));
  } else if (!std::isnan(summary.log_credibility)) {
    print_message(fmt::format(
        "the log clade credibility of {} is {:.8g}",
        summary.source.empty() ? "the HIPSTR tree" : "the MCC tree, " + summary.source + ",",
        summary.log_credibility));
  }
}

void run(const Arguments& arguments, const Invocation& invocation) {
  if (arguments.output.json && arguments.nexus)
    throw InputError("give --format or --json, not both");
  write_output(arguments.output, files_read(arguments.input), [&](OutputFile& out) {
    SummaryOptions options = arguments.options;
    options.seed = invocation.provenance.seed;
    const Summary summary = summarize(arguments.input, options, invocation.context);
    if (arguments.output.json) return out.write(to_json(summary, invocation.provenance));
    if (arguments.nexus.value_or(is_named_like_nexus(arguments.output.path))) {
      write_nexus(summary.tree, out.sink());
    } else {
      write_newick(plain_trees(summary), out.sink());
    }
    print_score(summary);
  });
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
      flag("--unrooted", options.unrooted, "Count splits and not clades, even in dated trees"),
      flag("--pooled", options.pooled,
           "Write one tree even if the runs disagree or the trees form clusters"),
      format_option(arguments->nexus),
  });
  add_metric(command, options.metric);
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
