#pragma once

// What leads a newcomer to a command: the questions that group the commands, and their examples.
// The help and the man page are both made from these.

#include <span>
#include <string_view>
#include <vector>

namespace treeatlas::commands {

/// A question that users come with.
struct Topic {
  std::string_view question;
  /// The first words of the commands that answer it, between spaces.
  std::string_view commands;
};

/// In the order of the help. Every command is under exactly one.
std::span<const Topic> topics();

struct Example {
  std::string_view command;
  std::string_view purpose;
  /// What follows the command's name, as it is typed in a shell.
  std::string_view arguments;
};

/// Every command has one at least, and tests/cli/test_help.py runs them all.
std::vector<Example> examples_of(std::string_view command);

}  // namespace treeatlas::commands
