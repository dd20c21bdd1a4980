#include <optional>

#include "commands/endings.hpp"
#include "commands/extract/burnin.hpp"
#include "commands/shared_options.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input{.read = {.keep_notes = true}, .keep_zero_edges = true};
  std::optional<std::string> positions;
  std::vector<std::string> names;
  std::optional<bool> nexus;
};

TreeSet without_roots(const TreeSet& trees) {
  TreeSet unrooted = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i)
    unrooted.add(trees[i].with_rooting(false), trees.info(i));
  return unrooted;
}

Document run(const Arguments& arguments, const Invocation& invocation) {
  if (arguments.positions && !arguments.names.empty()) {
    throw InputError("choose trees by --trees or by --name, not by both");
  }
  const Destination& output = invocation.output;
  const bool nexus = wants_nexus(arguments.nexus, output);
  TreeSet trees = load_trees(arguments.input, invocation.context);
  if (arguments.input.unrooted) trees = without_roots(trees);
  if (arguments.positions)
    trees = trees.subset(parse_positions(*arguments.positions, trees.size()));
  if (!arguments.names.empty()) trees = trees_named(trees, arguments.names);
  if (!arguments.positions && arguments.names.empty() && !output.json && !output.path.empty())
    warn_of_burnin_in_copy(trees, arguments.input.read, nexus, invocation.context);
  Document document = trees_document(std::move(trees), invocation);
  // Without --format, the output's name decides, as for any trees.
  if (!arguments.nexus) return document;
  document.write = [trees = *document.trees, nexus](OutputFile& out) {
    nexus ? write_nexus(trees, out.sink()) : write_newick(trees, out.sink());
  };
  return document;
}

}  // namespace

std::vector<Command> extract_commands() {
  Command command{"extract", "Give me these trees."};
  Arguments& arguments = set_run(command, run);
  add_trees(command, arguments.input);
  command.add({chosen_trees_option(arguments.positions),
               texts("--name", "NAME", arguments.names, "A tree's name"),
               format_option(arguments.nexus)});
  command.bare = Document::Part::kTrees;
  return {command};
}

}  // namespace treeatlas::commands
