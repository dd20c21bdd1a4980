#include "treeatlas/analysis/simulate.hpp"

#include <cstdint>
#include <memory>

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

constexpr std::size_t kMostTrees = 1'000'000;

struct Arguments {
  SimulateOptions options;
  TreeInput centre{.keep_zero_edges = true};
};

Answer run(Arguments& arguments, const Invocation& invocation) {
  SimulateOptions& options = arguments.options;
  options.shapes.seed = invocation.provenance.seed;
  if (!arguments.centre.paths.empty())
    options.centre = load_trees(arguments.centre, invocation.context);
  const auto result = share(simulate(options, invocation.context));
  Answer answer = options.distances
                      ? matrix_answer(result->distances, result->trees.taxa().names(), invocation)
                      : trees_answer(result->trees, invocation);
  answer.json = answer_with(result, invocation).json;
  return answer;
}

}  // namespace

Command simulate_command() {
  const auto arguments = std::make_shared<Arguments>();
  SimulateOptions& options = arguments->options;
  Command command{
      "simulate", "Draw trees from a model.", {}, [arguments](const Invocation& invocation) {
        return run(*arguments, invocation);
      }};
  command.add({
      one_of("MODEL", options.model,
             {"mallows", "blum-francois", "coalescent", "wright-fisher", "uniform", "spr-walk"},
             "mallows: the density falls as exp(-alpha d) from a centre\n"
             "blum-francois: ranked shapes, with a unit of time between branchings\n"
             "coalescent: the same, with the times of the coalescent\n"
             "wright-fisher: genealogies in a population of haploids\n"
             "uniform: every binary topology has the same chance\n"
             "spr-walk: each tree is one prune and regraft from the last"),
      input_files("--centre", Reads::kTrees, arguments->centre.paths,
                  "The centre tree, or the start of the walk"),
      between("--alpha", options.alpha, 1e-100, 1e100, "How tightly the trees gather (default: 1)"),
      count("-n,--count", options.count, 1, kMostTrees, "Trees to draw (default: 100)"),
      text("-m,--metric", "NAME", options.metric.name, "bhv (the default) or projective"),
      flag("--rooted", options.metric.options.rooted, "Draw rooted trees"),
  });
  command.add(model_options(options.shapes));
  command.add({
      between("--size", options.epoch.size, 0, 1e100,
              "The effective population size now (default: 1)"),
      between("--growth", options.epoch.growth, 0, 1e100,
              "Its rate of exponential growth (default: none)"),
      input_file("--sizes", Reads::kTable, options.sizes,
                 "Or a table with the columns time and size"),
      count("--population", options.population, 2, UINT32_MAX,
            "For wright-fisher (default: as many as the leaves)"),
      between("--mu", options.mu, 0, 1e100,
              "Make lengths counts of mutations, mu/2 to a unit of time"),
      changing_answer(flag("--distances", options.distances,
                           "Write one tree's matrix: genealogical, or genetic with --mu")),
  });
  command.bare = Answer::Part::kTrees;
  return command;
}

}  // namespace treeatlas::commands
