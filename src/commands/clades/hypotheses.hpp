#pragma once

// The questions that `clades` answers about clades and trees which the user names beforehand. See
// docs/clades.md.

#include <optional>
#include <string>
#include <vector>

#include "tree/credible_set.hpp"
#include "tree/time_scale.hpp"
#include "treeatlas/analysis/clades.hpp"
#include "treeatlas/analysis/summarize.hpp"

namespace treeatlas {

struct Hypotheses {
  /// Each is names between commas, or a file of names.
  std::vector<std::string> clades;
  /// Each value of this column of the table `taxon_meta` makes one more clade.
  std::string clade_column;
  std::string taxon_meta;
  /// A file of trees to put to the sample.
  std::string tree;
  bool topologies = false;
  Dating dating;

  bool asks_of_clades() const { return !clades.empty() || !clade_column.empty(); }
  bool asks_anything() const { return asks_of_clades() || !tree.empty() || topologies; }
};

/// A mean over trees, with what their order leaves of their number.
struct MonteCarloMean {
  double mean = kNA;
  /// The standard error and the effective sample size. Both are NA if the values are all one, or if
  /// the trees have weights, which do not say in what order they were drawn.
  double error = kNA;
  double ess = kNA;
  std::size_t trees = 0;
};

/// What some of the trees say of a clade.
struct CladeEstimate {
  MonteCarloMean frequency;
  /// Of the height of its common ancestor.
  MonteCarloMean mean_age;
  Spread age;
};

struct AskedClade {
  /// Its value in the column, or empty.
  std::string name;
  std::vector<std::string> taxa;
  CladeEstimate pooled;
  std::vector<CladeEstimate> by_group;
  /// The other taxa that most often descend from its common ancestor, with how often.
  std::vector<std::pair<std::string, double>> intruders;
};

struct AskedTree {
  std::string name;
  bool rooted = false;
  TreeStanding standing;
  double level_error = kNA;
};

struct HypothesisAnswers {
  /// Those that have a group, if there are groups.
  TreeSet trees;
  bool rooted = false;
  /// For dated trees.
  std::optional<TimeScale> scale;
  /// None, or two or more.
  std::vector<std::string> groups;
  std::vector<std::vector<Index>> trees_of_group;
  std::vector<AskedClade> clades;
  std::optional<RankedTopologies> topologies;
  std::size_t topologies_listed = 0;
  std::vector<AskedTree> asked_trees;
  std::vector<std::string> caveats;
};

/// Of the `options`, it heeds the groups, the rooting and `top`.
HypothesisAnswers answer(const TreeSet& trees, const Hypotheses& asked,
                         const CladesOptions& options, const Context& context);

std::vector<std::string> verdict(const HypothesisAnswers& answers);
/// `asked`, `tree_clades` and `topologies`, each if it was asked for.
std::vector<NamedTable> tables(const HypothesisAnswers& answers);
std::string to_json(const HypothesisAnswers& answers, const Provenance& provenance);

}  // namespace treeatlas
