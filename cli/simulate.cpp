#include <cstdint>
#include <memory>

#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/analysis/tree_space.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::cli {
namespace {

constexpr std::size_t kMostTrees = 1'000'000;

enum class Model : std::uint8_t { kMallows };

struct Arguments {
  Model model = Model::kMallows;
  TreeInput centre;
  MetricChoice metric{"bhv"};
  double alpha = 1;
  std::size_t count = 100;
  Destination output;
};

void run(const Arguments& arguments, const Invocation& invocation) {
  if (arguments.centre.paths.empty())
    throw InputError("the Mallows model needs --centre FILE, with one tree");
  write_output(arguments.output, files_read(arguments.centre), [&](OutputFile& out) {
    const TreeSet trees = simulate_mallows(load_trees(arguments.centre, invocation.context),
                                           arguments.metric, arguments.alpha, arguments.count,
                                           invocation.provenance.seed, invocation.context);
    arguments.output.json ? out.write(to_json(trees, invocation.provenance))
                          : write_newick(trees, out.sink());
  });
}

}  // namespace

Command simulate_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command{
      "simulate", "Draw trees from a model.", {}, [arguments](const Invocation& invocation) {
        run(*arguments, invocation);
      }};
  command.add({
      one_of("MODEL", arguments->model, {"mallows"},
             "mallows: the density falls as exp(-alpha d) from a centre"),
      texts("--centre", "FILE", arguments->centre.paths, "The centre tree"),
      between("--alpha", arguments->alpha, 0, 1e100, "How tightly the trees gather (default: 1)"),
      count("-n,--count", arguments->count, 1, kMostTrees, "Trees to draw (default: 100)"),
      text("-m,--metric", "NAME", arguments->metric.name, "bhv (the default) or projective"),
      flag("--rooted", arguments->metric.options.rooted, "Draw rooted trees"),
  });
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
