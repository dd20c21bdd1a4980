
#include "commands/shared_options.hpp"
#include "load/remarks.hpp"
#include "treeatlas/analysis/inventory.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  TreeInput input{.keep_zero_edges = true};
};

Document run(const Arguments& arguments, const Invocation& invocation) {
  const TreeSet trees = load_trees(arguments.input, invocation.context);
  const auto inventory = share(take_inventory(trees, invocation.context));
  Document document{.verdict = describe(*inventory), .json = lazy_json(inventory, invocation)};
  if (const std::string remark = remark_on_least_length(trees); !remark.empty())
    document.verdict.push_back(remark);
  return document;
}

}  // namespace

std::vector<Command> check_commands() {
  Command command{"check", "What is in these files?"};
  Arguments& arguments = set_run(command, run);
  add_trees(command, arguments.input);
  return {command};
}

}  // namespace treeatlas::commands
