#include <memory>
#include <optional>

#include "endings.hpp"
#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/analysis/burnin.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  TreeInput input{.read = {.keep_notes = true}};
  std::optional<std::string> positions;
  std::vector<std::string> names;
  std::optional<bool> nexus;
  Destination output;
};

void run(const Arguments& arguments, const Invocation& invocation) {
  if (arguments.positions && !arguments.names.empty()) {
    throw InputError("choose trees by --trees or by --name, not by both");
  }
  if (arguments.output.json && arguments.nexus)
    throw InputError("give --format or --json, not both");
  write_output(arguments.output, files_read(arguments.input), [&](OutputFile& out) {
    TreeSet trees = load_trees(arguments.input, invocation.context);
    if (arguments.positions)
      trees = trees.subset(parse_positions(*arguments.positions, trees.size()));
    if (!arguments.names.empty()) trees = trees_named(trees, arguments.names);
    const bool nexus = arguments.nexus.value_or(is_named_like_nexus(arguments.output.path));
    if (!arguments.positions && arguments.names.empty() && !arguments.output.json)
      warn_of_burnin_in_copy(trees, arguments.input.read, nexus, invocation.context);
    if (arguments.output.json) {
      out.write(to_json(trees, invocation.provenance));
    } else if (nexus) {
      write_nexus(trees, out.sink());
    } else {
      write_newick(trees, out.sink());
    }
  });
}

}  // namespace

Command extract_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command = make_command("extract", "Give me these trees.", arguments, run);
  command.add({
      positions_option(arguments->positions),
      texts("--name", "NAME", arguments->names, "A tree's name; may be repeated"),
      format_option(arguments->nexus),
  });
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
