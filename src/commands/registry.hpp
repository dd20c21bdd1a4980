#pragma once

#include <vector>

#include "commands/command.hpp"

/// A line for each folder, in the order of the help. The folder's command.cpp defines
/// `NAME_commands`, which gives its command, or its family of commands, with their own options.
// clang-format off
#define TREEATLAS_FOR_EACH_COMMAND(COMMAND) \
  COMMAND(explore) \
  COMMAND(converge) \
  COMMAND(compare) \
  COMMAND(summarize) \
  COMMAND(support) \
  COMMAND(check) \
  COMMAND(extract) \
  COMMAND(dist) \
  COMMAND(cluster) \
  COMMAND(map) \
  COMMAND(classify) \
  COMMAND(clades) \
  COMMAND(rogues) \
  COMMAND(weights) \
  COMMAND(build) \
  COMMAND(simulate) \
  COMMAND(reliability) \
  COMMAND(audit) \
  COMMAND(ranked) \
  COMMAND(subtrees)
// clang-format on

namespace treeatlas::commands {

#define TREEATLAS_DECLARE(name) std::vector<Command> name##_commands();
TREEATLAS_FOR_EACH_COMMAND(TREEATLAS_DECLARE)
#undef TREEATLAS_DECLARE

}  // namespace treeatlas::commands
