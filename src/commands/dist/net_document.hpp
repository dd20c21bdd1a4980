#pragma once

#include "commands/command.hpp"
#include "points/tree_space.hpp"

namespace treeatlas::commands {

/// The table "net", with the distortions in its verdict and its JSON.
Document net_document(const EmbeddedNet& net, const MetricChoice& metric,
                      const Invocation& invocation);

}  // namespace treeatlas::commands
