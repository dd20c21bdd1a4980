#include "treeatlas/analysis/compare.hpp"

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

constexpr std::size_t kMostDraws = 1'000'000;

struct Arguments {
  TreeInput input = input_after_burnin();
  CompareOptions options;
};

Document run(Arguments& arguments, const Invocation& invocation) {
  return report_document(share(compare(load_trees(arguments.input, invocation.context),
                                       arguments.options, invocation.context)),
                         invocation);
}

}  // namespace

std::vector<Command> compare_commands() {
  Command command{"compare", "Do these groups of trees differ?"};
  Arguments& arguments = set_run(command, run);
  CompareOptions& options = arguments.options;
  command.seeds = {&options.bootstrap.seed};
  add_trees(command, arguments.input);
  command.add(cohort_options(options.cohort));
  command.add(sample_options(options.sample));
  add_metric(command, options.metric, arguments.input);
  command.add({
      number("--level", options.level, between(0, 1), "Of the bootstrap intervals"),
      count("--replicates", options.bootstrap.replicates, 1, kMostDraws, "Of the bootstrap"),
      count("--subsample", options.bootstrap.subsample, 1, kMostDraws,
            "Resample by drawing N of each group without replacement"),
      count("--permutations", options.permutations, 1, kMostDraws, "For each test"),
      flag("--distributions", options.distributions,
           "Also compare the distributions of distances within the groups"),
  });
  command.writes = report_files([&options] {
    std::vector<std::string> endings{"groups.tsv", "pairs.tsv",  "tests.tsv",  "bootstrap.tsv",
                                     "trees.tsv",  "clades.tsv", "lengths.tsv"};
    if (options.distributions) endings.emplace_back("distributions.tsv");
    return endings;
  });
  return {command};
}

}  // namespace treeatlas::commands
