#include "help.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "commands/guide.hpp"
#include "commands/shared_options.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::cli {
namespace {

/// Of the command, or of the family, that starts with this word.
std::string_view question_of(std::string_view word, std::span<const commands::Command> all) {
  for (const commands::Command& command : all) {
    if (command.name == word) return command.question;
    if (command.family.name == word) return command.family.question;
  }
  return {};
}

}  // namespace

std::string overview(std::span<const commands::Command> all) {
  std::string text =
      "Statistics of sets of phylogenetic trees.\n"
      "Usage: treeatlas COMMAND FILES... [OPTIONS]\n\n"
      "Start with:\n"
      "  treeatlas explore FILES --prefix NAME\n";
  for (const commands::Topic& topic : commands::topics()) {
    text += fmt::format("\n{}\n", topic.question);
    for (const std::string_view word : split(topic.commands, " "))
      text += fmt::format("  {:<13}{}\n", word, question_of(word, all));
  }
  return text +
         "\n'treeatlas COMMAND --help' gives examples and options, and 'treeatlas --version' the "
         "version.\n";
}

std::string examples_text(std::string_view command) {
  std::string text;
  for (const commands::Example& example : commands::examples_of(command))
    text += fmt::format("  # {}\n  treeatlas {} {}\n", example.purpose, command, example.arguments);
  return text.empty() ? text : "\nExamples:\n" + text;
}

std::set<std::string> options_for_trees(const commands::Command& command) {
  commands::Command reader;
  TreeInput input;
  add_trees(reader, input);
  std::set<std::string> names;
  for (const Option& option : reader.options) {
    // Another command may use the same name for something else, as 'ranked mean' does --chain.
    if (!option.is_positional() &&
        std::ranges::contains(command.options, option.purpose, &Option::purpose))
      names.insert(option.names);
  }
  return names;
}

std::string help_entry(std::string_view name, std::string_view text) {
  constexpr std::size_t kIndent = 30;
  constexpr std::size_t kWidth = 100;
  std::string lines;
  std::string line = fmt::format("  {}", name);
  bool fits = line.size() < kIndent;
  for (const std::string_view word : split(text, " ")) {
    if (!fits || line.size() + word.size() >= kWidth) lines += std::exchange(line, "") + '\n';
    line = fmt::format("{:<{}} {}", line, kIndent - 1, word);
    fits = true;
  }
  return lines + line + '\n';
}

}  // namespace treeatlas::cli
