#include <memory>

#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/analysis/inventory.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  TreeInput input;
  Destination output;
};

void run(const Arguments& arguments, const Invocation& invocation) {
  write_output(arguments.output, files_read(arguments.input), [&](OutputFile& out) {
    const Inventory inventory =
        take_inventory(load_trees(arguments.input, invocation.context), invocation.context);
    out.write(arguments.output.json ? to_json(inventory, invocation.provenance)
                                    : for_terminal(describe(inventory)));
  });
}

}  // namespace

Command check_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command = make_command("check", "What is in these files?", arguments, run);
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
