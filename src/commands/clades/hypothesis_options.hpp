#pragma once

#include "commands/clades/hypotheses.hpp"
#include "commands/command.hpp"

namespace treeatlas::commands {

/// Adds the options that ask about given clades and trees, and refuses beside them those of the
/// command's own that only serve a contrast of groups. It comes after those.
void add_hypothesis_options(Command& command, Hypotheses& asked);

Document hypothesis_document(const TreeSet& trees, const Hypotheses& asked,
                             const CladesOptions& options, const Invocation& invocation);

}  // namespace treeatlas::commands
