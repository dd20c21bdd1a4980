#include <memory>

#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/analysis/inventory.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  TreeInput input;
  std::string output = "-";
  bool json = false;
};

void run(const Arguments& arguments, const Invocation& invocation) {
  protect_inputs(arguments.output, arguments.input.paths);
  Outputs outputs;
  OutputFile& out = outputs.open(arguments.output);
  const Inventory inventory =
      take_inventory(load_trees(arguments.input, invocation.context), invocation.context);
  out.write(arguments.json ? to_json(inventory, invocation.provenance)
                           : for_terminal(describe(inventory)));
  outputs.commit();
}

}  // namespace

Command check_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command{"check", "What is in these files?", input_options(arguments->input),
                  [arguments](const Invocation& invocation) { run(*arguments, invocation); }};
  command.add({output_option(arguments->output),
               flag("--json", arguments->json, "Write JSON, with every taxon")});
  return command;
}

}  // namespace treeatlas::cli
