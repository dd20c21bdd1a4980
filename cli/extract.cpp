#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  TreeInput input{.read = {.keep_notes = true}};
  std::optional<std::string> positions;
  std::vector<std::string> names;
  std::optional<bool> nexus;
  std::string output = "-";
  bool json = false;
};

bool is_named_like_nexus(const std::string& path) {
  std::string name = lower_case(path);
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  return std::ranges::any_of(std::array{".nex", ".nexus", ".nxs"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

void run(const Arguments& arguments, const Invocation& invocation) {
  if (arguments.positions && !arguments.names.empty()) {
    throw InputError("choose trees by --trees or by --name, not by both");
  }
  if (arguments.json && arguments.nexus) throw InputError("give --format or --json, not both");
  protect_inputs(arguments.output, arguments.input.paths);
  Outputs outputs;
  OutputFile& out = outputs.open(arguments.output);
  TreeSet trees = load_trees(arguments.input, invocation.context);
  if (arguments.positions) trees = trees_at(trees, *arguments.positions);
  if (!arguments.names.empty()) trees = trees_named(trees, arguments.names);
  if (arguments.json) {
    out.write(to_json(trees, invocation.provenance));
  } else if (arguments.nexus.value_or(is_named_like_nexus(arguments.output))) {
    write_nexus(trees, out.sink());
  } else {
    write_newick(trees, out.sink());
  }
  outputs.commit();
}

}  // namespace

Command extract_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command{"extract", "Give me these trees.", input_options(arguments->input),
                  [arguments](const Invocation& invocation) { run(*arguments, invocation); }};
  command.add({
      positions_option(arguments->positions),
      texts("--name", "NAME", arguments->names, "A tree's name; may be repeated"),
      {"--format", "FORMAT", "newick or nexus (default: newick, unless -o ends in .nex)",
       [arguments](const std::string& value) {
         arguments->nexus = choice("--format", value, {"newick", "nexus"}) == 1;
       }},
      output_option(arguments->output),
      flag("--json", arguments->json, "Write JSON, with names, weights and Newick"),
  });
  return command;
}

}  // namespace treeatlas::cli
