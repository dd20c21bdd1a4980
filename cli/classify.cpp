#include "treeatlas/analysis/classify.hpp"

#include <filesystem>
#include <memory>

#include "endings.hpp"
#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/io/write_table.hpp"
#include "treeatlas/report/pages.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  ClassifyOptions options;
  std::vector<std::string> fresh;
  std::string page;
  Destination output;
};

std::filesystem::path resolved(const std::string& path) {
  std::error_code error;
  const auto full =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? std::filesystem::path(path) : full;
}

void check_outputs(const Arguments& arguments) {
  refuse_npy_name(arguments.output.path);
  if (arguments.page.empty() || resolved(arguments.page) != resolved(arguments.output.path)) return;
  throw InputError({arguments.page}, "both --html and -o would write here; give each its own file");
}

void run(Arguments& arguments, const Invocation& invocation) {
  check_outputs(arguments);
  ClassifyOptions& options = arguments.options;
  options.seed = invocation.provenance.seed;
  options.draw = !arguments.page.empty();
  TreeInput input = arguments.input;
  input.paths.insert(input.paths.end(), arguments.fresh.begin(), arguments.fresh.end());
  Outputs outputs;
  OutputFile& out = outputs.open(arguments.output.path, files_read(input, options.cohort.meta));
  OutputFile* const page =
      options.draw ? &outputs.open(arguments.page, files_read(input, options.cohort.meta))
                   : nullptr;

  const TreeSet trees = load_trees(input, invocation.context);
  const Classification result = classify(trees, trees.count_in_files(arguments.input.paths.size()),
                                         options, invocation.context);
  if (page != nullptr) page->write(to_html(result, invocation.provenance));
  const std::vector<NamedTable> all = tables(result);
  out.write(arguments.output.json
                ? to_json(result, invocation.provenance)
                : to_tsv((arguments.fresh.empty() ? all.front() : all.back()).table));
  outputs.commit();
  for (const std::string& line : verdict(result)) print_message(line);
}

}  // namespace

Command classify_command() {
  const auto arguments = std::make_shared<Arguments>();
  ClassifyOptions& options = arguments->options;
  Command command = make_command(
      "classify", "Do the trees tell these groups apart, and where do new ones belong?", arguments,
      run);
  command.add(cohort_options(options.cohort));
  add_metric(command, options.metric);
  command.add({
      count("-k", options.voting.neighbours, 1, UINT32_MAX,
            "Nearest neighbours that vote (default: 5)"),
      flag("--weighted", options.voting.weighted, "Weigh each vote by one over the distance"),
      count("--folds", options.folds, 2, UINT32_MAX,
            "Of the cross-validation (default: one for each tree or unit)"),
      texts("--predict", "FILE", arguments->fresh,
            "Write the groups of these trees, and not the confusion table"),
      text("--html", "FILE", arguments->page,
           "Also write a page, with the groups' regions for trees of three leaves"),
  });
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
