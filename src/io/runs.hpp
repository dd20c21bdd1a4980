#pragma once

#include <span>
#include <string>
#include <vector>

#include "tree_collector.hpp"

namespace treeatlas {

/// A run, and the positions in its file of the trees to keep.
struct SampledRun {
  Run run;
  std::vector<Index> kept;
};

/// Divides a file into its runs, recognises MCMC traces and sets their trees' states, and applies
/// the burn-in and thinning to each. `name` stands for the file in the runs' names.
std::vector<SampledRun> sample_runs(FileTrees& file, const std::string& name,
                                    const ReadOptions& options);

/// One sentence on the burn-in that was dropped because it is customary, or nothing.
std::string describe_customary_burnin(std::span<const Run> runs);

}  // namespace treeatlas
