#include "treeatlas/analysis/simulate.hpp"

#include <cstdint>

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

constexpr std::size_t kMostTrees = 1'000'000;

constexpr const char* kModels = R"(Models:
  mallows        the density falls as exp(-alpha d) from a centre
  blum-francois  ranked shapes, with a unit of time between branchings
  coalescent     the same, with the times of the coalescent
  wright-fisher  genealogies in a population of haploids
  uniform        every binary topology has the same chance
  spr-walk       each tree is one prune and regraft from the last)";

struct Arguments {
  SimulateOptions options;
  TreeInput centre{.keep_zero_edges = true};
};

Document run(Arguments& arguments, const Invocation& invocation) {
  SimulateOptions& options = arguments.options;
  if (!arguments.centre.paths.empty())
    options.centre = load_trees(arguments.centre, invocation.context);
  const auto result = share(simulate(options, invocation.context));
  Document document = options.distances ? matrix_document(result->distances,
                                                          result->trees.taxa().names(), invocation)
                                        : trees_document(result->trees, invocation);
  document.json = lazy_json(result, invocation);
  if (options.distances) document.figures = [result] { return figures(*result); };
  return document;
}

std::vector<Option> population_options(SimulateOptions& options) {
  const Scope of_coalescent{
      "the coalescent, without --sizes",
      [&options] { return options.model == TreeModel::kCoalescent && options.sizes.empty(); }};
  return {
      number("--size", options.epoch.size, between(0, 1e100), "The effective population size now")
          .only_for(of_coalescent),
      number("--growth", options.epoch.growth, between(0, 1e100), "Its rate of exponential growth")
          .by_default("none")
          .only_for(of_coalescent),
      input_file("--sizes", Reads::kTable, options.sizes,
                 "Or a table with the columns time and size"),
      count("--population", options.population, 2, UINT32_MAX, "For wright-fisher")
          .by_default("as many as the leaves"),
      number("--mu", options.mu, between(0, 1e100),
             "Make lengths counts of mutations, mu/2 to a unit of time"),
      flag("--distances", options.distances,
           "Write one tree's matrix: genealogical, or genetic with --mu")
          .changing_answer(),
  };
}

}  // namespace

std::vector<Command> simulate_commands() {
  Command command{"simulate", "Draw trees from a model."};
  Arguments& arguments = set_run(command, run);
  SimulateOptions& options = arguments.options;
  command.seeds = {&options.shapes.seed};
  const Scope of_mallows{"mallows", [&options] { return options.model == TreeModel::kMallows; }};
  command.add({
      one_of("MODEL", options.model,
             {"mallows", "blum-francois", "coalescent", "wright-fisher", "uniform", "spr-walk"},
             "The model")
          .by_default(""),
      input_files("--centre", Reads::kTrees, arguments.centre.paths,
                  "The centre tree, or the start of the walk"),
      number("--alpha", options.alpha, between(1e-100, 1e100), "How tightly the trees gather")
          .only_for(of_mallows),
      count("-n,--count", options.count, 1, kMostTrees, "Trees to draw").by_default("100"),
      metric_option(options.metric, "For mallows")
          .with(&Option::choices, std::vector<std::string>{"bhv", "projective"})
          .only_for(of_mallows),
      flag("--rooted", options.metric.options.rooted, "Draw rooted trees"),
      leaves_option(options.shapes),
      beta_option(options.shapes),
  });
  command.add(population_options(options));
  command.add({output_path("--figure", "FILE", command.invocation->output.figure,
                           "Also draw the histogram of the distances, as SVG")
                   .only_for({"--distances", [&options] { return options.distances; }})});
  command.notes = kModels;
  command.bare = Document::Part::kTrees;
  return {command};
}

}  // namespace treeatlas::commands
