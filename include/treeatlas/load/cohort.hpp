#pragma once

#include <cstddef>
#include <span>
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
  /// A column of numbers whose values are too many or too rare to be groups is cut at its median.
  bool halves_numbers = false;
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
  /// Each tree's value, if the groups come from a column of three or more different numbers.
  std::vector<double> values;
  /// How the trees were pruned so that the groups have the same gaps, or nothing.
  std::string on_gaps;

  /// Leaves out all but these trees, which are in increasing order.
  void keep(std::span<const Index> kept);
};

Cohort make_cohort(const TreeSet& trees, const CohortOptions& options,
                   const Context& context = default_context());

/// The trees of one group in one run, where neighbours may be alike: the states of an MCMC trace,
/// or the windows along a genome.
struct TreeChain {
  std::string run;
  Index group = 0;
  std::vector<Index> trees;
  /// Trees so far apart are as good as independent.
  std::size_t lag = 1;
  /// So many neighbours are worth one independent tree.
  double time = 1;
  /// The correlation that lasts through the whole chain, as along a chromosome, and that no
  /// thinning removes. The time includes it.
  double drift = 0;

  double effective_size() const { return static_cast<double>(trees.size()) / time; }
};

/// What the order of the trees does to independence. Units that the user names take its place.
struct Dependence {
  std::vector<TreeChain> chains;
  /// The cohort's units, with each chain cut into blocks of a few lags.
  Labels units;
};

}  // namespace treeatlas
