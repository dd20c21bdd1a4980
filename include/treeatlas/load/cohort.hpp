#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "treeatlas/base/table.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// How trees are put in groups.
struct CohortOptions {
  /// Sheets to join to the trees.
  std::vector<std::string> meta;
  /// The column of groups. If empty, each file is one, or each run of a single file.
  std::string by;
  /// If not empty, trees with the same value in this column are not independent.
  std::string unit;
};

/// Trees in two or more groups. Those that lack a group or a unit are left out, with a warning.
struct Cohort {
  TreeSet trees;
  CohortOptions options;
  std::vector<std::string> group_names;
  Labels groups;
  /// From 0. Without a column of units, each tree is its own.
  Labels units;
  std::vector<std::string> left_out;
  /// The trees' places among those given, each of which has a row of `covariates`.
  std::vector<Index> positions;
  Table covariates;

  /// Whether the order of this run's trees stands in for units.
  bool is_trace(std::size_t run) const {
    return options.unit.empty() && !trees.runs()[run].sampler.empty();
  }
  bool has_traces() const;
};

Cohort make_cohort(const TreeSet& trees, const CohortOptions& options,
                   const Context& context = default_context());

/// What the order of an MCMC trace does to independence. Units that the user names take its place.
struct Dependence {
  struct Chain {
    std::string run;
    std::size_t trees = 0;
    /// Trees so far apart are as good as independent.
    std::size_t lag = 1;
  };

  std::vector<Chain> chains;
  /// The cohort's units, with each trace cut into blocks of a few lags.
  Labels units;
  /// All trees but those of a trace that lie between lags.
  std::vector<Index> independent;
};

Dependence find_dependence(const Cohort& cohort, const Matrix& distances, const Context& context);

}  // namespace treeatlas
