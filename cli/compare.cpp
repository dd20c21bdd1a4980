#include "treeatlas/analysis/compare.hpp"

#include <memory>

#include "report_files.hpp"
#include "shared_options.hpp"

namespace treeatlas::cli {
namespace {

constexpr std::size_t kMostDraws = 1'000'000;

struct Arguments {
  TreeInput input = input_after_burnin();
  CompareOptions options;
  ReportOptions report;
};

void run(Arguments& arguments, const Invocation& invocation) {
  CompareOptions& options = arguments.options;
  options.bootstrap.seed = invocation.provenance.seed;
  std::vector<std::string> endings{"groups.tsv",    "pairs.tsv", "tests.tsv",
                                   "bootstrap.tsv", "trees.tsv", "clades.tsv"};
  if (options.distributions) endings.emplace_back("distributions.tsv");
  ReportFiles files(arguments.report, endings, files_read(arguments.input, options.cohort.meta));
  const Comparison result =
      compare(load_trees(arguments.input, invocation.context), options, invocation.context);
  files.draw(result);
  files.finish(result, invocation.provenance);
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<Arguments>();
  CompareOptions& options = arguments->options;
  Command command = make_command("compare", "Do these groups of trees differ?", arguments, run);
  command.add(cohort_options(options.cohort));
  add_metric(command, options.metric);
  command.add({
      between("--level", options.level, 0, 1, "Of the bootstrap intervals (default: 0.95)"),
      count("--replicates", options.bootstrap.replicates, 1, kMostDraws,
            "Of the bootstrap (default: 1000)"),
      count("--subsample", options.bootstrap.subsample, 1, kMostDraws,
            "Resample by drawing N of each group without replacement"),
      count("--permutations", options.permutations, 1, kMostDraws, "For each test (default: 999)"),
      flag("--distributions", options.distributions,
           "Also compare the distributions of distances within the groups"),
  });
  command.add(report_options(arguments->report));
  command.add({figures_option(arguments->report)});
  return command;
}

}  // namespace treeatlas::cli
