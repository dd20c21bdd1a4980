#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// What one log says of one run after its burn-in. That is every row from the first tree kept, so a
/// log that was sampled more often than the trees loses nothing.
struct RunLog {
  Index run = 0;
  std::string file;
  /// How many rows were burn-in.
  std::size_t dropped = 0;
  /// The parameters, and the values of each, leaving out those that are NA.
  std::vector<std::string> names;
  std::vector<std::vector<double>> values;
};

/// Reads the logs that are `given` for the runs of the trees `kept`. They go with the files of
/// trees by their names or, if those do not pair them off and there is one for each, in order. With
/// `looks_beside`, a file that has none takes the log that lies beside it, or a warning if that
/// cannot be used.
std::vector<RunLog> load_run_logs(const Roster& kept, std::span<const std::string> given,
                                  bool looks_beside, const Context& context);

}  // namespace treeatlas
