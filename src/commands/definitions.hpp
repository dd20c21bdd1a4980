#pragma once

// Each has its own options only; the registry adds those that all share.

#include <vector>

#include "treeatlas/commands/command.hpp"

namespace treeatlas::commands {

Command audit_command();
Command build_command();
Command check_command();
Command clades_command();
Command classify_command();
Command cluster_command();
Command compare_command();
Command converge_command();
Command dist_command();
Command explore_command();
Command extract_command();
Command map_command();
std::vector<Command> ranked_commands();
Command reliability_command();
Command simulate_command();
std::vector<Command> subtrees_commands();
Command summarize_command();

}  // namespace treeatlas::commands
