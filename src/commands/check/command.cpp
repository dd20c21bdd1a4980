
#include "commands/shared_options.hpp"
#include "treeatlas/analysis/inventory.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input{.keep_zero_edges = true};
};

Answer run(const Arguments& arguments, const Invocation& invocation) {
  const auto inventory =
      share(take_inventory(load_trees(arguments.input, invocation.context), invocation.context));
  Answer answer = answer_with(inventory, invocation);
  answer.verdict = describe(*inventory);
  return answer;
}

}  // namespace

std::vector<Command> check_commands() {
  Command command{"check", "What is in these files?"};
  Arguments& arguments = set_run(command, run);
  add_trees(command, arguments.input);
  return {command};
}

}  // namespace treeatlas::commands
