#include <algorithm>
#include <optional>

#include "commands/endings.hpp"
#include "commands/extract/arrangements.hpp"
#include "commands/extract/burnin.hpp"
#include "commands/shared_options.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input{.read = {.keep_notes = true}, .keep_zero_edges = true};
  std::optional<std::string> positions;
  std::vector<std::string> names;
  std::vector<ArrangementNumber> arrangements;
  /// Only its rooting counts, and only for the arrangements.
  MetricChoice metric;
  bool has_burnin = false;
  std::optional<bool> nexus;
};

TreeSet without_roots(const TreeSet& trees) {
  TreeSet unrooted = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i)
    unrooted.add(trees[i].with_rooting(false), trees.info(i));
  return unrooted;
}

/// The conflicts have the numbers that explore gives them only among the trees that it loads.
TreeSet load_by_arrangement(const Arguments& arguments, const Context& context) {
  require_same_rooting(arguments.metric, arguments.input);
  TreeInput input = arguments.input;
  if (!arguments.has_burnin) input.read.burnin = input_after_burnin().read.burnin;
  input.needs_roots = arguments.metric.options.rooted;
  const TreeSet trees = load_trees(input, context);
  return trees.subset(trees_with_arrangements(as_analysed(trees), arguments.arrangements,
                                              arguments.metric, input.outgroup, context));
}

Document run(const Arguments& arguments, const Invocation& invocation) {
  const bool by_arrangement = !arguments.arrangements.empty();
  const bool by_position_or_name = arguments.positions || !arguments.names.empty();
  if (arguments.positions && !arguments.names.empty())
    throw InputError("choose trees by --trees or by --name, not by both");
  if (by_arrangement && by_position_or_name)
    throw InputError("--arrangement chooses the trees by itself; leave out --trees and --name");
  const Destination& output = invocation.output;
  const bool nexus = wants_nexus(arguments.nexus, output);
  TreeSet trees = by_arrangement ? load_by_arrangement(arguments, invocation.context)
                                 : load_trees(arguments.input, invocation.context);
  if (arguments.input.unrooted) trees = without_roots(trees);
  if (arguments.positions)
    trees = trees.subset(parse_positions(*arguments.positions, trees.size()));
  if (!arguments.names.empty()) trees = trees_named(trees, arguments.names);
  if (!by_arrangement && !by_position_or_name && !output.json && !output.path.empty())
    warn_of_burnin_in_copy(trees, arguments.input.read, nexus, invocation.context);
  Document document = trees_document(std::move(trees), invocation);
  // Without --format, the output's name decides, as for any trees.
  if (!arguments.nexus) return document;
  document.write = [trees = *document.trees, nexus](OutputFile& out) {
    nexus ? write_nexus(trees, out.sink()) : write_newick(trees, out.sink());
  };
  return document;
}

Option arrangement_option(std::vector<ArrangementNumber>& chosen) {
  Option option{"--arrangement", Type::kText, "C:A,...",
                "Only the trees with arrangement A of conflict C, as explore numbers them for the "
                "same files and options. Burn-in is then dropped as explore drops it",
                [&chosen](const std::string& list) {
                  for (const std::string& item : parse_list("--arrangement", list))
                    chosen.push_back(ArrangementNumber::parse(item));
                }};
  option.is_list = option.repeats = true;
  return option;
}

}  // namespace

std::vector<Command> extract_commands() {
  Command command{"extract", "Give me these trees."};
  Arguments& arguments = set_run(command, run);
  add_trees(command, arguments.input);
  Option& burnin = *std::ranges::find(command.options, "--burnin", &Option::names);
  burnin.set = [&arguments, set = burnin.set](const std::string& value) {
    set(value);
    arguments.has_burnin = true;
  };
  command.add(
      {chosen_trees_option(arguments.positions),
       texts("--name", "NAME", arguments.names, "A tree's name"),
       arrangement_option(arguments.arrangements),
       flag("--rooted", arguments.metric.options.rooted,
            "For --arrangement: explore was given --rooted, or a metric of rooted trees")
           .only_for({"--arrangement", [&arguments] { return !arguments.arrangements.empty(); }}),
       format_option(arguments.nexus)});
  command.bare = Document::Part::kTrees;
  return {command};
}

}  // namespace treeatlas::commands
