#include <memory>
#include <optional>

#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/analysis/explain_distances.hpp"
#include "treeatlas/io/write_matrix.hpp"
#include "treeatlas/io/write_table.hpp"

namespace treeatlas::cli {
namespace {

constexpr std::uint64_t kMostRelabellings = 10'000'000;

struct Arguments {
  TreeInput input;
  MetricChoice metric;
  std::vector<std::string> against;
  std::optional<std::string> positions;
  std::size_t relabellings = 0;
  bool matching = false;
  std::optional<MatrixFormat> format;
  std::string output = "-";
  bool json = false;

  bool writes_table() const { return matching || relabellings > 0; }
};

void check_usage(const Arguments& arguments) {
  const bool has_against = !arguments.against.empty();
  const auto refuse_if = [](bool wrong, const char* message) {
    if (wrong) throw InputError(message);
  };
  refuse_if(arguments.json && arguments.format, "give --format or --json, not both");
  refuse_if(arguments.format == MatrixFormat::kPhylip && has_against,
            "PHYLIP's format holds only square matrices; with --against use square, long or npy");
  refuse_if(arguments.relabellings > 0 && !has_against,
            "--relabel needs --against FILE, the trees whose names are to be shuffled");
  refuse_if(arguments.relabellings > 0 && arguments.matching,
            "give --relabel or --matching, not both");
  refuse_if(arguments.writes_table() &&
                arguments.format.value_or(MatrixFormat::kLong) != MatrixFormat::kLong,
            "--relabel and --matching write a table of their own; leave out --format");
}

/// The trees to compare, of which the first `rows` are not from --against.
struct Selection {
  TreeSet trees;
  std::size_t rows;
};

Selection select_trees(const Arguments& arguments, const TreeInput& input, const Context& context) {
  TreeSet all = load_trees(input, context);
  const std::size_t rows = all.count_in_files(arguments.input.paths.size());
  if (!arguments.positions) return {std::move(all), rows};
  Selection chosen{trees_at(all.subset(all_indices(rows)), *arguments.positions), 0};
  chosen.rows = chosen.trees.size();
  for (std::size_t i = rows; i < all.size(); ++i) chosen.trees.add(all[i], all.info(i));
  return chosen;
}

void write_distances(const Arguments& arguments, const Selection& selection,
                     const Invocation& invocation, OutputFile& out) {
  const Context& context = invocation.context;
  const MatrixFormat usual =
      arguments.output.ends_with(".npy") ? MatrixFormat::kNpy : MatrixFormat::kSquare;
  const MatrixFormat format =
      arguments.json ? MatrixFormat::kJson : arguments.format.value_or(usual);
  const std::vector<std::string> names = selection.trees.names();
  const auto rows = std::span(names).first(selection.rows);
  const auto cols = std::span(names).subspan(arguments.against.empty() ? 0 : rows.size());
  const std::string start =
      arguments.json ? open_matrix_json(arguments.metric, rows, cols, invocation.provenance) : "";
  if (arguments.against.empty()) {
    const auto distances = distances_among(selection.trees, arguments.metric, context);
    out.write(start);
    write_matrix(*distances, names, format, out.sink(), context);
  } else {
    const Matrix distances =
        distances_against(selection.trees, rows.size(), arguments.metric, context);
    out.write(start);
    write_matrix(distances, rows, cols, format, out.sink(), context);
  }
  if (arguments.json) out.write("\n}\n");
}

void run(Arguments& arguments, const Invocation& invocation) {
  check_usage(arguments);
  const MetricChoice& metric = arguments.metric = settled(arguments.metric);
  TreeInput input = arguments.input;
  input.paths.insert(input.paths.end(), arguments.against.begin(), arguments.against.end());
  protect_inputs(arguments.output, input.paths);
  Outputs outputs;
  OutputFile& out = outputs.open(arguments.output);

  const Selection selection = select_trees(arguments, input, invocation.context);
  if (arguments.writes_table()) {
    const NamedTable table =
        arguments.matching ? NamedTable{"matching", matching_table(selection.trees, metric)}
                           : NamedTable{"pairs", relabelling_table(selection.trees, selection.rows,
                                                                   metric, arguments.relabellings,
                                                                   invocation.provenance.seed,
                                                                   invocation.context)};
    out.write(arguments.json ? to_json(table, metric, invocation.provenance) : to_tsv(table.table));
  } else {
    write_distances(arguments, selection, invocation, out);
  }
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
      positions_option(arguments->positions),
      texts("--against", "FILE", arguments->against,
            "Compare each tree with each of this file's, not with one another"),
      {"--relabel", "N",
       "With --against: is each distance large? Rank it among those to N random\nrelabellings of "
       "the same tree",
       [arguments](const std::string& value) {
         arguments->relabellings = whole_number("--relabel", value, 1, kMostRelabellings);
       }},
      flag("--matching", arguments->matching,
           "For two trees: list which split was paired with which, and its score"),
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
