#pragma once

// Nearest-neighbour votes without a matrix of all pairs.

#include <cstddef>
#include <vector>

#include "points/sample_plan.hpp"
#include "treeatlas/analysis/classify.hpp"

namespace treeatlas {

/// Among which trees neighbours are sought.
struct Voters {
  /// Of the cohort.
  std::vector<Index> trees;
  /// How many trees to prepare at a time.
  std::size_t batch = 0;
  /// If above 0, only so many voters, the nearest under the `guide`, are measured by the true
  /// metric.
  std::size_t shortlist = 0;
  MetricChoice guide;
};

/// As large as the work of voting on `voted_on` trees allows. `result` has its cohort and options.
Voters choose_voters(const Classification& result, const Workload& workload, std::size_t voted_on,
                     const Context& context);

/// The vote on each of the `trees`. If there are `folds`, the trees are the cohort's, and a voter
/// has no say on its own fold.
std::vector<Vote> stream_votes(const Classification& result, const TreeSet& trees,
                               const Voters& pool, const Labels& folds, const Context& context);

}  // namespace treeatlas
