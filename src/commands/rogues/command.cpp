#include "commands/rogues/rogues.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

/// In the order of the choices of --write.
enum class Written : std::uint8_t { kVerdict, kTrees, kConsensus, kTaxa, kPlaces, kCells };

std::vector<std::string> names_of_written() {
  return {"verdict", "trees", "consensus", "taxa", "places", "cells"};
}

struct Arguments {
  /// The cleaned trees keep their edges of length 0, although the search takes them for no split.
  TreeInput input{.read = input_after_burnin().read, .keep_zero_edges = true};
  RogueOptions options;
  /// Only its rooting counts.
  MetricChoice metric;
  std::optional<Written> written;
};

Written what_to_write(const Arguments& arguments, const Destination& output) {
  if (output.json && arguments.written) throw InputError("give --write or --json, not both");
  const bool has_file = !output.path.empty() && output.path != "-";
  return arguments.written.value_or(has_file && !output.json ? Written::kTrees : Written::kVerdict);
}

Document run(Arguments& arguments, const Invocation& invocation) {
  const Written written = what_to_write(arguments, invocation.output);
  const bool wants_trees = written == Written::kTrees || invocation.wants_every_part;
  TreeInput& input = arguments.input;
  require_same_rooting(arguments.metric, input);
  input.needs_roots = arguments.metric.options.rooted;
  input.read.keep_notes = wants_trees;
  const TreeSet trees = load_trees(input, invocation.context);
  arguments.options.rooted = rooted_as_sample(arguments.metric, trees).options.rooted;
  arguments.options.outgroup = input.outgroup;
  if (written == Written::kCells) {
    if (arguments.options.sought == RogueOptions::Sought::kTaxa)
      throw InputError("--write cells lists sequences; leave out --find taxa");
    if (!arguments.options.sought) arguments.options.sought = RogueOptions::Sought::kBoth;
  }
  const auto result = share(analyse_rogues(trees, arguments.options, invocation.context));
  Document document{.verdict = verdict(*result),
                    .tables = tables(*result),
                    .json = lazy_json(result, invocation)};
  if (result->has_searched_taxa()) {
    document.figures = [result] { return std::vector{rogue_figure(*result)}; };
  } else if (written == Written::kConsensus || !invocation.output.figure.empty()) {
    throw InputError(
        "only sequences were searched, so there is no consensus to write or draw; leave out "
        "--figure and --write consensus");
  }
  if (written == Written::kConsensus) {
    document.trees = cleaned_consensus(*result);
  } else if (wants_trees) {
    document.trees = cleaned_trees(*result);
  }
  if (written >= Written::kTaxa) {
    document.main = Document::Part::kTable;
    document.main_table = names_of_written()[std::to_underlying(written)];
  } else if (written != Written::kVerdict) {
    document.main = Document::Part::kTrees;
  }
  return document;
}

}  // namespace

std::vector<Command> rogues_commands() {
  Command command{"rogues", "Which taxa blur the consensus, and which sequences are misplaced?"};
  Arguments& arguments = set_run(command, run);
  add_trees(command, arguments.input);
  command.add({
      one_of("--find", arguments.options.sought, {"both", "taxa", "sequences"},
             "What to find, and to leave out of the cleaned trees: rogue taxa, or single sequences "
             "that are misplaced or overlong in one gene tree")
          .by_default("taxa in a posterior or bootstraps, and otherwise both"),
      one_of("--score", arguments.options.score, {"spic", "rbic"},
             "Of the consensus: its information, or its total support as in RogueNaRok"),
      flag("--rooted", arguments.metric.options.rooted,
           "Count clades, so that the root's place matters, as it does anyway for dated trees"),
      one_of("--write", arguments.written, names_of_written(),
             "The main result, where the trees and their consensus are without the rogues, and "
             "the last three are tables")
          .by_default("the trees for a file, and otherwise the verdict"),
      output_path("--figure", "FILE", command.invocation->output.figure,
                  "Also draw where the rogues join the consensus, as SVG"),
  });
  return {command};
}

}  // namespace treeatlas::commands
