#include <array>
#include <nlohmann/json.hpp>

#include "commands/command.hpp"
#include "commands/guide.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {
namespace {

constexpr std::array kTypeNames{"flag",           "whole_number", "number",    "text", "path",
                                "number_or_text", "range",        "positions", "code"};
constexpr std::array kReadsNames{"", "trees", "table", "matrix", "data"};
constexpr std::array kPartNames{"verdict", "table", "trees", "matrix", "page"};

nlohmann::json json_of(const Option& option) {
  return {{"names", split(option.names, ",")},
          {"key", option.key()},
          {"value", option.value_name},
          {"type", kTypeNames.at(static_cast<std::size_t>(option.type))},
          {"default", option.default_text},
          {"help", option.help(true)},
          {"help_in_program", option.help(false)},
          {"repeats", option.repeats},
          {"is_list", option.repeats || option.is_list},
          {"required", option.is_positional() && option.required},
          {"reads", kReadsNames.at(static_cast<std::size_t>(option.reads))},
          {"choices", option.choices},
          {"for_shell", option.is_for_shell},
          {"changes_answer", option.changes_answer}};
}

nlohmann::json examples_as_json(const Command& command) {
  nlohmann::json examples = nlohmann::json::array();
  for (const Example& example : examples_of(command.name))
    examples.push_back({{"purpose", example.purpose}, {"arguments", example.arguments}});
  return examples;
}

}  // namespace

std::string describe_commands() {
  nlohmann::json all{{"version", version()}};
  for (const Topic& topic : topics())
    all["topics"].push_back(
        {{"question", topic.question}, {"commands", split(topic.commands, " ")}});
  for (const Command& command : all_commands()) {
    if (const Family& family = command.family; !family.name.empty())
      all["families"][std::string(family.name)] = family.question;
    nlohmann::json options;
    for (const Option& option : command.options) options.push_back(json_of(option));
    all["commands"].push_back(
        {{"name", command.name},
         {"question", command.question},
         {"examples", examples_as_json(command)},
         {"notes", command.notes},
         {"returns",
          command.bare ? kPartNames.at(static_cast<std::size_t>(*command.bare)) : "result"},
         {"options", options}});
  }
  return all.dump(1) + "\n";
}

}  // namespace treeatlas::commands
