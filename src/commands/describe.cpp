#include <array>
#include <nlohmann/json.hpp>

#include "treeatlas/base/text.hpp"
#include "treeatlas/commands/command.hpp"

namespace treeatlas::commands {
namespace {

constexpr std::array kReadsNames{"", "trees", "table", "matrix", "data"};
constexpr std::array kPartNames{"verdict", "table", "trees", "matrix", "page"};

nlohmann::json json_of(const Option& option) {
  return {{"names", split(option.names, ",")},
          {"key", option.key()},
          {"value", option.value_name},
          {"help", option.help},
          {"repeats", option.repeats},
          {"is_list", option.repeats || option.takes_list()},
          {"required", option.is_positional() && option.required},
          {"reads", kReadsNames.at(static_cast<std::size_t>(option.reads))},
          {"choices", option.choices},
          {"for_shell", option.is_for_shell},
          {"changes_answer", option.changes_answer}};
}

}  // namespace

std::string describe_commands() {
  nlohmann::json all{{"version", version()}};
  for (const Family& family : families())
    all["families"][std::string(family.name)] = family.question;
  for (const Command& command : all_commands()) {
    nlohmann::json options;
    for (const Option& option : command.options) options.push_back(json_of(option));
    all["commands"].push_back(
        {{"name", command.name},
         {"question", command.question},
         {"notes", command.notes},
         {"returns",
          command.bare ? kPartNames.at(static_cast<std::size_t>(*command.bare)) : "result"},
         {"options", options}});
  }
  return all.dump(1) + "\n";
}

}  // namespace treeatlas::commands
