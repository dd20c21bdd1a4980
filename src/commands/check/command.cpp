
#include "commands/shared_options.hpp"
#include "treeatlas/analysis/inventory.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input{.keep_zero_edges = true};
};

Document run(const Arguments& arguments, const Invocation& invocation) {
  const auto inventory =
      share(take_inventory(load_trees(arguments.input, invocation.context), invocation.context));
  return {.verdict = describe(*inventory), .json = lazy_json(inventory, invocation)};
}

}  // namespace

std::vector<Command> check_commands() {
  Command command{"check", "What is in these files?"};
  Arguments& arguments = set_run(command, run);
  add_trees(command, arguments.input);
  return {command};
}

}  // namespace treeatlas::commands
