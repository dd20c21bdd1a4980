#include "treeatlas/analysis/classify.hpp"

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  ClassifyOptions options;
  std::vector<std::string> fresh;
};

Document run(Arguments& arguments, const Invocation& invocation) {
  ClassifyOptions& options = arguments.options;
  options.draw = !invocation.output.page.empty() || invocation.wants_every_part;
  TreeInput input = arguments.input;
  input.paths.insert(input.paths.end(), arguments.fresh.begin(), arguments.fresh.end());
  const TreeSet trees = load_trees(input, invocation.context);
  const std::size_t known = trees.count_in_files(arguments.input.paths.size());
  const auto result = share(classify(trees, known, options, invocation.context));
  return {.main = Document::Part::kTable,
          .main_table = arguments.fresh.empty() ? "confusion" : "predictions",
          .verdict = verdict(*result),
          .tables = tables(*result),
          .json = lazy_json(result, invocation),
          .html = lazy_page(result, invocation),
          .figures = [result] { return figures(*result); }};
}

}  // namespace

std::vector<Command> classify_commands() {
  Command command{"classify",
                  "Do the trees tell these groups apart, and where do new ones belong?"};
  Arguments& arguments = set_run(command, run);
  ClassifyOptions& options = arguments.options;
  command.seeds = {&options.seed};
  add_trees(command, arguments.input);
  command.add(cohort_options(options.cohort));
  command.add(sample_options(options.sample));
  add_metric(command, options.metric, arguments.input);
  command.add({
      count("-k", options.voting.neighbours, 1, UINT32_MAX, "Nearest neighbours that vote"),
      flag("--weighted", options.voting.weighted, "Weigh each vote by one over the distance"),
      count("--folds", options.folds, 2, UINT32_MAX, "Of the cross-validation")
          .by_default("one for each tree or unit"),
      input_files("--predict", Reads::kTrees, arguments.fresh,
                  "Write the groups of these trees, and not the confusion table"),
  });
  command.writes.page = true;
  return {command};
}

}  // namespace treeatlas::commands
