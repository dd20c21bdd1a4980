#pragma once

// What a command says and checks when a team of ranks runs it.

#include "commands/command.hpp"

namespace treeatlas::commands {

/// For work that the leader does alone.
void warn_of_idle_ranks(const Invocation& invocation);

/// Every rank reads the input, so this throws `InputError` for a pipe.
void require_files_for_ranks(const Invocation& invocation);

}  // namespace treeatlas::commands
