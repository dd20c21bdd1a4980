#pragma once

// The parts of --help that CLI11 does not lay out.

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "commands/command.hpp"

namespace treeatlas::cli {

/// The program's own help: its commands, under the questions that they answer.
std::string overview(std::span<const commands::Command> all);

/// With a heading; empty for a family of commands, which has none of its own.
std::string examples_text(std::string_view command);

/// The names of the command's options that all readers of trees share, such as --burnin.
std::set<std::string> options_for_trees(const commands::Command& command);

/// An option or a command, with its text wrapped in a column beside it.
std::string help_entry(std::string_view name, std::string_view text);

}  // namespace treeatlas::cli
