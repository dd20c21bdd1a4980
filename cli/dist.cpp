#include <memory>
#include <optional>

#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/io/write_matrix.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  TreeInput input;
  MetricChoice metric;
  std::vector<std::string> against;
  std::optional<MatrixFormat> format;
  std::string output = "-";
  bool json = false;
};

MatrixFormat format_of(const Arguments& arguments) {
  if (arguments.json && arguments.format) throw InputError("give --format or --json, not both");
  if (arguments.format == MatrixFormat::kPhylip && !arguments.against.empty()) {
    throw InputError(
        "PHYLIP's format holds only square matrices; with --against use square, long or npy");
  }
  if (arguments.json) return MatrixFormat::kJson;
  return arguments.format.value_or(arguments.output.ends_with(".npy") ? MatrixFormat::kNpy
                                                                      : MatrixFormat::kSquare);
}

void run(const Arguments& arguments, const Invocation& invocation) {
  const Context& context = invocation.context;
  const MatrixFormat format = format_of(arguments);
  TreeInput input = arguments.input;
  input.paths.insert(input.paths.end(), arguments.against.begin(), arguments.against.end());
  protect_inputs(arguments.output, input.paths);
  Outputs outputs;
  OutputFile& out = outputs.open(arguments.output);

  const TreeSet trees = load_trees(input, context);
  const std::vector<std::string> names = trees.names();
  const auto rows = std::span(names).first(trees.count_in_files(arguments.input.paths.size()));
  const auto cols = std::span(names).subspan(arguments.against.empty() ? 0 : rows.size());
  const auto start = [&] {
    if (arguments.json)
      out.write(open_matrix_json(arguments.metric, rows, cols, invocation.provenance));
  };
  if (arguments.against.empty()) {
    const auto distances = distances_among(trees, arguments.metric, context);
    start();
    write_matrix(*distances, names, format, out.sink(), context);
  } else {
    const Matrix distances = distances_against(trees, rows.size(), arguments.metric, context);
    start();
    write_matrix(distances, rows, cols, format, out.sink(), context);
  }
  if (arguments.json) out.write("\n}\n");
  outputs.commit();
}

}  // namespace

Command dist_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command{"dist", "How far apart are these trees?", input_options(arguments->input),
                  [arguments](const Invocation& invocation) { run(*arguments, invocation); },
                  list_metrics()};
  command.add(metric_options(arguments->metric));
  command.add({
      texts("--against", "FILE", arguments->against,
            "Compare each tree with each of this file's, not with one another"),
      {"--format", "FORMAT",
       "square, long, phylip or npy (default: square, unless -o ends in .npy)",
       [arguments](const std::string& value) {
         arguments->format = static_cast<MatrixFormat>(
             choice("--format", value, {"square", "long", "phylip", "npy"}));
       }},
      output_option(arguments->output),
      flag("--json", arguments->json, "Write JSON"),
  });
  return command;
}

}  // namespace treeatlas::cli
