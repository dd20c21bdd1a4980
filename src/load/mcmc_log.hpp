#pragma once

#include <span>
#include <string>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The numbers that the logs of MrBayes, BEAST or RevBayes hold for each tree's state, NA where
/// they hold none. A log goes with the file of trees whose name starts most like its own.
Table join_logs(const Roster& trees, std::span<const std::string> paths, const Context& context);

}  // namespace treeatlas
