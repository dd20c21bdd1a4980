#include <cstdint>
#include <memory>

#include "endings.hpp"
#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/analysis/tree_space.hpp"

namespace treeatlas::cli {
namespace {

constexpr std::size_t kMostTrees = 1'000'000;

enum class Model : std::uint8_t { kMallows, kBlumFrancois, kCoalescent };

struct Arguments {
  Model model = Model::kMallows;
  TreeInput centre;
  MetricChoice metric{"bhv"};
  double alpha = 1;
  ShapeModel shapes;
  ranked::Epoch epoch;
  std::string sizes;
  std::size_t count = 100;
  Destination output;
};

TreeSet draw(const Arguments& arguments, const Invocation& invocation) {
  const bool has_epoch = arguments.epoch.size != 1 || arguments.epoch.growth != 0;
  const bool has_sizes = !arguments.sizes.empty();
  if ((has_epoch || has_sizes) && (arguments.model != Model::kCoalescent || has_epoch == has_sizes))
    throw InputError(
        "only the coalescent takes a population: either --size and --growth, or --sizes");
  if (arguments.model == Model::kMallows) {
    if (arguments.centre.paths.empty() || arguments.shapes.leaves > 0 || arguments.shapes.beta != 0)
      throw InputError(
          "the Mallows model needs --centre FILE, with one tree, and no --leaves or --beta");
    return simulate_mallows(load_trees(arguments.centre, invocation.context), arguments.metric,
                            arguments.alpha, arguments.count, invocation.provenance.seed,
                            invocation.context);
  }
  if (!arguments.centre.paths.empty() || arguments.alpha != 1)
    throw InputError("--centre and --alpha are for the Mallows model");
  std::vector<ranked::Epoch> epochs;
  if (arguments.model == Model::kCoalescent)
    epochs =
        has_sizes ? read_epochs(arguments.sizes, invocation.context) : std::vector{arguments.epoch};
  return simulate_ranked(
      {arguments.shapes.leaves, arguments.shapes.beta, arguments.count, invocation.provenance.seed},
      epochs, invocation.context);
}

void run(const Arguments& arguments, const Invocation& invocation) {
  write_output(arguments.output, files_read(arguments.centre, {arguments.sizes}),
               [&](OutputFile& out) {
                 const TreeSet trees = draw(arguments, invocation);
                 arguments.output.json ? out.write(to_json(trees, invocation.provenance))
                                       : write_trees_as_named(trees, arguments.output.path, out);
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
      one_of("MODEL", arguments->model, {"mallows", "blum-francois", "coalescent"},
             "mallows: the density falls as exp(-alpha d) from a centre\n"
             "blum-francois: ranked shapes, with a unit of time between branchings\n"
             "coalescent: the same, with the times of the coalescent"),
      texts("--centre", "FILE", arguments->centre.paths, "The centre tree"),
      between("--alpha", arguments->alpha, 1e-100, 1e100,
              "How tightly the trees gather (default: 1)"),
      count("-n,--count", arguments->count, 1, kMostTrees, "Trees to draw (default: 100)"),
      text("-m,--metric", "NAME", arguments->metric.name, "bhv (the default) or projective"),
      flag("--rooted", arguments->metric.options.rooted, "Draw rooted trees"),
  });
  command.add(model_options(arguments->shapes));
  command.add({
      between("--size", arguments->epoch.size, 0, 1e100,
              "The effective population size now (default: 1)"),
      between("--growth", arguments->epoch.growth, 0, 1e100,
              "Its rate of exponential growth (default: none)"),
      text("--sizes", "FILE", arguments->sizes, "Or a table with the columns time and size"),
  });
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
