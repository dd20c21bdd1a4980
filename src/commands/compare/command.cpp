#include "treeatlas/analysis/compare.hpp"

#include <memory>

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

constexpr std::size_t kMostDraws = 1'000'000;

struct Arguments {
  TreeInput input = input_after_burnin();
  CompareOptions options;
};

Answer run(Arguments& arguments, const Invocation& invocation) {
  arguments.options.bootstrap.seed = invocation.provenance.seed;
  return answer_with(share(compare(load_trees(arguments.input, invocation.context),
                                   arguments.options, invocation.context)),
                     invocation);
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<Arguments>();
  CompareOptions& options = arguments->options;
  Command command = make_command("compare", "Do these groups of trees differ?", arguments, run);
  command.add(cohort_options(options.cohort));
  command.add(sample_options(options.sample));
  add_metric(command, options.metric, arguments->input);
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
  command.writes = report_files([&options] {
    std::vector<std::string> endings{"groups.tsv",    "pairs.tsv", "tests.tsv",
                                     "bootstrap.tsv", "trees.tsv", "clades.tsv"};
    if (options.distributions) endings.emplace_back("distributions.tsv");
    return endings;
  });
  return command;
}

}  // namespace treeatlas::commands
