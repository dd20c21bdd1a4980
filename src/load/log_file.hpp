#pragma once

// The log of parameters that an MCMC sampler writes beside its trees.

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "io/plain_numbers.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// A run's row for each of its states. Where a resumed run repeats a state, it is the later row.
using RowOfState = std::map<double, Index>;

/// A cell that is not a finite number is NA.
struct LogFile : NumberColumns {
  std::size_t state_column = 0;
  /// Told apart by replicate, or by starting again.
  std::vector<RowOfState> runs;

  /// Whether the column is of the model, and not the sampler's own bookkeeping.
  bool is_parameter(std::size_t column) const;
};

LogFile read_log(const std::string& path, const Context& context);

/// The number of the file of trees whose name starts most like the log's. Throws `InputError` if
/// that is in doubt.
std::size_t file_of_log(const Roster& trees, const std::string& log);

/// For each file of trees, by its number: the log that lies beside it under the name that its
/// sampler would give, or an empty text.
std::vector<std::string> logs_beside(const Roster& trees);

/// Whether a sampler would give this name to a log of parameters.
bool is_named_as_log(const std::string& path);

}  // namespace treeatlas
