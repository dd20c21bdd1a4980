#include "treeatlas/analysis/reliability.hpp"

#include <memory>

#include "commands/shared_options.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  std::vector<std::string> matrices;
  ReliabilityOptions options;
  bool tree = false;
};

Reliability judge(const Arguments& arguments, const Context& context) {
  if (arguments.matrices.empty()) return reliability(arguments.options, context);
  return reliability(read_matrix(arguments.matrices[0], context), arguments.options, context);
}

TreeSet tree_of(const TreeReliability& data) {
  TreeSet set(std::make_shared<const Taxa>(data.taxa));
  set.add(data.tree);
  return set;
}

Document run(Arguments& arguments, const Invocation& invocation) {
  const Destination& output = invocation.output;
  if (arguments.matrices.size() > 1) throw InputError("give one matrix of distances");
  if (arguments.tree && (arguments.matrices.empty() || output.json))
    throw InputError("--tree needs a matrix of distances, and no --json");
  const bool names_output = !output.path.empty() && output.path != "-";
  if (!output.prefix.empty() && (arguments.tree || output.json || names_output))
    throw InputError("--prefix writes every file; leave out -o, --json and --tree");
  if (!output.figures.empty() && arguments.options.more_mus.empty())
    throw InputError("--figures draws the errors by rate; give several, as in --mu 1,10,100");
  arguments.options.plots = !output.prefix.empty() || invocation.wants_every_part;
  const auto result = share(judge(arguments, invocation.context));
  Document document{.verdict = verdict(*result),
                    .tables = tables(*result),
                    .json = lazy_json(result, invocation),
                    .html = lazy_page(result, invocation),
                    .figures = [result] { return figures(*result); }};
  if (!result->data) return document;
  document.trees = tree_of(*result->data);
  if (!arguments.tree) return document;
  if (!result->data->is_clock_like())
    invocation.context.warn("the data are not clock-like; leave out --tree to see why");
  document.write = [tree = *document.trees](OutputFile& out) { write_newick(tree, out.sink()); };
  return document;
}

Option rates_option(ReliabilityOptions& options) {
  Option option = number("--mu", options.mu, between(0, 1e100),
                         "Mutations between two typical leaves, or several such rates between "
                         "commas; with a matrix, mutations to a unit of its distances")
                      .by_default("estimated");
  option.is_list = true;
  option.set = [&options, set_one = option.set](const std::string& list) {
    std::vector<double> mus;
    for (const std::string_view item : split(list, ",")) {
      set_one(std::string(trim(item)));
      mus.push_back(options.mu);
    }
    options.mu = mus.front();
    options.more_mus.assign(mus.begin() + 1, mus.end());
  };
  return option;
}

}  // namespace

std::vector<Command> reliability_commands() {
  Command command{"reliability", "How far can a tree built from distances be believed?"};
  Arguments& arguments = set_run(command, run);
  constexpr std::size_t kMostReplicates = 100'000'000;
  ReliabilityOptions& options = arguments.options;
  command.seeds = {&options.seed};
  Option file = input_files("FILE", Reads::kMatrix, arguments.matrices, "A matrix of distances");
  file.required = false;
  file.renamed = "data";
  file.shell_note = kTakesStandardInput;
  command.add({
      file,
      input_files("--matrix", Reads::kMatrix, arguments.matrices, "The same as the first argument")
          .with(&Option::repeats, false),
      rates_option(options),
      count("--leaves", options.leaves, 2, UINT32_MAX, "Without a matrix").by_default("3"),
      count("--replicates", options.replicates, 1, kMostReplicates, "Trees to simulate")
          .by_default("200 to 20000, by their size"),
      flag("--tree", arguments.tree, "Write the tree, with each clade's chance of being wrong"),
  });
  command.writes.figures = true;
  command.writes.first_figure = "clades";
  command.writes.endings = [&arguments] {
    std::vector<std::string> endings{"differences.tsv", "topology.tsv", "two_leaves.tsv",
                                     "three_leaves.tsv"};
    if (!arguments.matrices.empty())
      endings.insert(endings.end(), {"clades.tsv", "tree.tsv", "nwk"});
    if (!arguments.options.more_mus.empty()) endings.emplace_back("rates.tsv");
    return endings;
  };
  return {command};
}

}  // namespace treeatlas::commands
