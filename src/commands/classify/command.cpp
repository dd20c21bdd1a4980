#include "treeatlas/analysis/classify.hpp"

#include <memory>

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  ClassifyOptions options;
  std::vector<std::string> fresh;
};

Answer run(Arguments& arguments, const Invocation& invocation) {
  ClassifyOptions& options = arguments.options;
  options.seed = invocation.provenance.seed;
  options.draw = !invocation.output.page.empty() || invocation.wants_every_part;
  TreeInput input = arguments.input;
  input.paths.insert(input.paths.end(), arguments.fresh.begin(), arguments.fresh.end());
  const TreeSet trees = load_trees(input, invocation.context);
  Answer answer =
      answer_with(share(classify(trees, trees.count_in_files(arguments.input.paths.size()), options,
                                 invocation.context)),
                  invocation, Answer::Part::kTable);
  if (!arguments.fresh.empty()) std::swap(answer.tables.front(), answer.tables.back());
  return answer;
}

}  // namespace

Command classify_command() {
  const auto arguments = std::make_shared<Arguments>();
  ClassifyOptions& options = arguments->options;
  Command command = make_command(
      "classify", "Do the trees tell these groups apart, and where do new ones belong?", arguments,
      run);
  command.add(cohort_options(options.cohort));
  command.add(sample_options(options.sample));
  add_metric(command, options.metric, arguments->input);
  command.add({
      count("-k", options.voting.neighbours, 1, UINT32_MAX,
            "Nearest neighbours that vote (default: 5)"),
      flag("--weighted", options.voting.weighted, "Weigh each vote by one over the distance"),
      count("--folds", options.folds, 2, UINT32_MAX,
            "Of the cross-validation (default: one for each tree or unit)"),
      input_files("--predict", Reads::kTrees, arguments->fresh,
                  "Write the groups of these trees, and not the confusion table"),
  });
  command.writes.page = true;
  return command;
}

}  // namespace treeatlas::commands
