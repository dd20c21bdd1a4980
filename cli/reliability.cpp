#include "treeatlas/analysis/reliability.hpp"

#include <memory>

#include "report_files.hpp"
#include "shared_options.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  std::vector<std::string> matrices;
  ReliabilityOptions options;
  bool tree = false;
  ReportOptions report{.prefix = ""};
  Destination output;
};

Reliability judge(const Arguments& arguments, const Context& context) {
  if (arguments.matrices.empty()) return reliability(arguments.options, context);
  return reliability(read_matrix(arguments.matrices[0], context), arguments.options, context);
}

std::string newick_line(const TreeReliability& data) {
  return to_newick(data.tree, data.taxa) + "\n";
}

void write_report(const Arguments& arguments, const Invocation& invocation) {
  if (arguments.tree || arguments.output.json || arguments.output.path != "-")
    throw InputError("--prefix writes every file; leave out -o, --json and --tree");
  std::vector<std::string> endings{"differences.tsv", "topology.tsv", "two_leaves.tsv",
                                   "three_leaves.tsv"};
  if (!arguments.matrices.empty()) endings.insert(endings.end(), {"clades.tsv", "tree.tsv", "nwk"});
  ReportFiles files(arguments.report, endings, arguments.matrices);
  const Reliability result = judge(arguments, invocation.context);
  if (result.data) files["nwk"].write(newick_line(*result.data));
  files.finish(result, invocation.provenance);
}

void run(Arguments& arguments, const Invocation& invocation) {
  if (arguments.matrices.size() > 1) throw InputError("give one matrix of distances");
  if (arguments.tree && (arguments.matrices.empty() || arguments.output.json))
    throw InputError("--tree needs a matrix of distances, and no --json");
  arguments.options.seed = invocation.provenance.seed;
  arguments.options.plots = !arguments.report.prefix.empty();
  if (arguments.options.plots) return write_report(arguments, invocation);
  write_output(arguments.output, arguments.matrices, [&](OutputFile& out) {
    const Reliability result = judge(arguments, invocation.context);
    if (arguments.output.json) return out.write(to_json(result, invocation.provenance));
    if (!arguments.tree || !result.data) return out.write(for_terminal(verdict(result)));
    out.write(newick_line(*result.data));
    if (!result.data->is_clock_like())
      invocation.context.warn("the data are not clock-like; leave out --tree to see why");
  });
}

}  // namespace

Command reliability_command() {
  constexpr std::size_t kMostReplicates = 100'000'000;
  const auto arguments = std::make_shared<Arguments>();
  ReliabilityOptions& options = arguments->options;
  Command command{"reliability",
                  "How far can a tree built from distances be believed?",
                  {},
                  [arguments](const Invocation& invocation) { run(*arguments, invocation); }};
  Option file =
      texts("FILE", "FILE", arguments->matrices, "A matrix of distances; - is standard input");
  file.required = false;
  command.add({
      file,
      texts("--matrix", "FILE", arguments->matrices, "The same"),
      between("--mu", options.mu, 0, 1e100,
              "Mutations between two typical leaves; with a matrix, to a unit\nof its distances "
              "(default: estimated)"),
      count("--leaves", options.leaves, 2, UINT32_MAX, "Without a matrix (default: 3)"),
      count("--replicates", options.replicates, 1, kMostReplicates,
            "Trees to simulate (default: 200 to 20000, by their size)"),
      flag("--tree", arguments->tree, "Write the tree, with each clade's chance of being wrong"),
  });
  std::vector<Option> report = report_options(arguments->report);
  report.front().help = "Write the plots to P.html, with P.json and the tables";
  command.add(report);
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
