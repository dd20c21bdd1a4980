#include "treeatlas/analysis/summarize.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "commands/dating.hpp"
#include "commands/endings.hpp"
#include "commands/shared_options.hpp"
#include "commands/summarize/figure.hpp"
#include "io/write_table.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  SummaryOptions options;
  std::optional<bool> nexus;
  SummaryFigureOptions figure;
};

/// The number whose natural logarithm this is, roughly. It may be too large for a double.
std::string as_power(double logarithm) {
  constexpr double kMostDigits = 5;
  const double digits = logarithm / std::numbers::ln10;
  if (digits >= kMostDigits) return fmt::format("10^{:.0f}", digits);
  return fmt::format("{:.{}f}", std::exp(logarithm), digits < 1 ? 1 : 0);
}

std::vector<std::string> describe_score(const Summary& summary) {
  if (summary.metric) {
    const bool is_medoid = summary.options.method == SummaryMethod::kMedoid;
    return {fmt::format("the variance about {} is {:.10g} under '{}'",
                        is_medoid ? "the medoid, " + summary.tree.info(0).name + "," : "the mean",
                        summary.variance, summary.metric->name)};
  }
  if (std::isnan(summary.log_credibility)) return {};
  const SummaryMethod method = summary.options.method;
  const bool is_ccd0 = method == SummaryMethod::kCcd0;
  const char* const name = is_ccd0                            ? "CCD0"
                           : method == SummaryMethod::kHipstr ? "HIPSTR"
                                                              : "MrHIPSTR";
  std::vector lines{fmt::format("the log clade credibility of {} is {:.8g}",
                                summary.source.empty() ? fmt::format("the {} tree", name)
                                                       : "the MCC tree, " + summary.source + ",",
                                summary.log_credibility)};
  if (!std::isnan(summary.entropy)) {
    lines.push_back(fmt::format(
        "the entropy under {} is {:.6g}: the topology is as uncertain as a choice among {} trees",
        is_ccd0 ? "CCD0" : "CCD1", summary.entropy, as_power(summary.entropy)));
  }
  return lines;
}

Document run(Arguments& arguments, const Invocation& invocation) {
  const bool nexus = wants_nexus(arguments.nexus, invocation.output);
  arguments.options.unrooted = arguments.input.unrooted;
  const auto summary = share(summarize(arguments.input, arguments.options, invocation.context));
  const bool has_nodes = arguments.options.node_table;
  const auto write = [summary, nexus, has_nodes](OutputFile& out) {
    if (has_nodes) return write_tsv(summary->nodes, out.sink());
    nexus ? write_nexus(summary->tree, out.sink())
          : write_newick(plain_trees(*summary), out.sink());
  };
  std::vector<NamedTable> tables;
  if (has_nodes) tables.push_back({"nodes", summary->nodes});
  Document document{.main = Document::Part::kTrees,
                    .verdict = describe_score(*summary),
                    .tables = std::move(tables),
                    .trees = summary->tree,
                    .json = lazy_json(summary, invocation),
                    .write = write};
  return with_figures(std::move(document), *summary, arguments.figure, invocation);
}

}  // namespace

std::vector<Command> summarize_commands() {
  Command command{"summarize", "Which one tree stands for them?"};
  Arguments& arguments = set_run(command, run);
  SummaryOptions& options = arguments.options;
  command.seeds = {&options.seed};
  add_trees(command, arguments.input);
  command.add({
      one_of("--method", options.method, {kSummaryMethodNames.begin(), kSummaryMethodNames.end()},
             "The summary, where a mean is under bhv unless -m says otherwise"),
      {"--threshold", Type::kNumberOrText, "X",
       "For a consensus: strict, majority, greedy, or a frequency to exceed, such as 0.7 or 70%",
       [&options](const std::string& value) { options.threshold = parse_threshold(value); },
       "majority"},
      one_of("--heights", options.heights, {kHeightsNames.begin(), kHeightsNames.end()},
             "Of the nodes, where ca means those of common ancestors, keep is for mcc, and none "
             "gives median lengths")
          .by_default("ca for dated trees, and none for others"),
      flag("--pooled", options.pooled,
           "Write one tree even if the runs disagree or the trees form clusters"),
      format_option(arguments.nexus)
          .only_for(
              {"a tree, and --nodes writes a table", [&options] { return !options.node_table; }}),
      flag("--nodes", options.node_table,
           "Write a table of the nodes, with their ages in each run, and not the tree"),
      name_list("--discrete", "KEY", options.discrete,
                "Annotations whose numbers are states, as in type=2"),
  });
  command.add(dating_options(options.dating));
  add_figure_options(command, arguments.figure);
  const Scope measures{"--method medoid or mean; any other summary needs no metric",
                       [&options] { return options.method >= SummaryMethod::kMedoid; }};
  command.add(
      only_for({"--method medoid", [&options] { return options.method == SummaryMethod::kMedoid; }},
               sample_options(options.sample)));
  add_metric(command, options.metric, arguments.input, {measures});
  return {command};
}

}  // namespace treeatlas::commands
