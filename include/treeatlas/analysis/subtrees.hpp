#pragma once

// One large tree as a cloud of small ones (Zairis, Khiabanian, Blumberg & Rabadan 2016). So that
// trees on different leaves can be compared, a cloud's leaves are named by position: 1 to k.

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "treeatlas/io/alignment.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/stats/groups.hpp"

namespace treeatlas {

struct CloudOptions {
  enum class Sets : std::uint8_t { kAllIfFew, kAll, kSampled, kWindows };

  /// Leaves in a subtree; 0 for all of the `leaves`, or for three seasons.
  std::size_t k = 0;
  /// The leaves to choose among; if empty, those that every tree has. They are ordered by date if
  /// there are dates, else as given here, else by name.
  std::vector<std::string> leaves;
  DateSource dates;
  Sets sets = Sets::kAllIfFew;
  /// The size of a sample, and the most that count as few.
  std::size_t count = 1000;
  /// For an alignment: the month, from 1, in which a season begins.
  unsigned season_start = 1;
  MetricChoice metric{"bhv"};
  std::uint64_t seed = kDefaultSeed;
};

struct Cloud {
  std::string name;
  TreeSet trees;
};

struct Clouds {
  MetricChoice metric;
  std::vector<Cloud> clouds;
  /// Whether the clouds' ith trees are on the same leaves, as when they are cut from trees.
  bool paired = true;
  /// If the clouds are samples, a sentence that says so.
  std::string caveat;
};

/// What each analysis of clouds finds.
struct CloudReport {
  MetricChoice metric;
  /// The first is the main result.
  std::vector<NamedTable> tables;
  std::vector<std::pair<std::string, double>> numbers;
  std::vector<std::string> caveats;
  std::vector<std::string> findings;
};

std::vector<std::string> verdict(const CloudReport& report);
std::string to_json(const CloudReport& report, const Provenance& provenance);

/// The subtrees of each tree in turn, with their leaves' own names unless `by_position`. Under a
/// rooted metric, a tree without a root is an error.
TreeSet cut_subtrees(const TreeSet& trees, const CloudOptions& options, bool by_position = false,
                     const Context& context = default_context());

/// The same subtrees as a table, with the cells of each one's tree, that tree's name as "source",
/// the "leaves" and, for runs of leaves, the "window".
Table subtree_table(const TreeSet& trees, const CloudOptions& options, bool by_position = false,
                    const Context& context = default_context());

/// A cloud for each tree, all on the same sets of leaves.
Clouds clouds_of(const TreeSet& trees, const CloudOptions& options,
                 const Context& context = default_context());

/// A cloud for each window of k consecutive seasons: the neighbour-joining trees of the Hamming
/// distances among one sequence from each. With `Sets::kAllIfFew`, a window that has few ways to
/// choose takes each once.
struct SeasonClouds : Clouds {
  /// For each window, the year in which its last season begins, and its ways to choose.
  std::vector<int> last_seasons;
  std::vector<double> choices;
};
SeasonClouds clouds_of(const Alignment& alignment, const CloudOptions& options,
                       const Context& context = default_context());

/// The trees of all the clouds, one after another. Those of seasons have their window in a cell.
TreeSet trees_of(const Clouds& clouds);

/// Each cloud's Frechet mean and variance.
CloudReport cloud_means(const Clouds& clouds, const Context& context = default_context());

/// A table with a column of seasons and one of outcomes, which is named unless it is the only
/// other.
struct OutcomeSource {
  std::string table;
  std::string column;
};
/// The same for windows of seasons. Given outcomes, it regresses each season's on the variance of
/// the window that ends just before it.
CloudReport season_variances(const SeasonClouds& clouds, const OutcomeSource& outcomes,
                             std::uint64_t seed, const Context& context = default_context());

/// Joins each tree's successive windows by geodesics, with so many `steps` along each.
CloudReport window_curve(const TreeSet& trees, CloudOptions options, std::size_t steps,
                         const Context& context = default_context());
/// The same through the means of successive windows of seasons.
CloudReport window_curve(const SeasonClouds& clouds, std::size_t steps,
                         const Context& context = default_context());

/// For each k from `options.k` to `last_k` and each pair of trees: their own distance, their
/// subtrees' mean distance, the matching distances and the stability bound. The table
/// "distributions" has, for each k, a histogram of the distances between subtrees on the same
/// leaves.
CloudReport match_clouds(const TreeSet& trees, CloudOptions options, std::size_t last_k,
                         bool unlabelled, const Context& context = default_context());

struct CloudClustering {
  std::size_t clusters = 2;
  Linkage linkage = Linkage::kAverage;
  /// Clouds that are not paired are always matched without labels.
  bool unlabelled = false;
};
/// Clusters clouds of one size by their matching distances.
CloudReport cluster_clouds(const Clouds& clouds, const CloudClustering& options,
                           const Context& context = default_context());

struct CloudVoting {
  CohortOptions cohort;
  Voting voting;
  /// 0 holds out one unit at a time.
  std::size_t folds = 0;
};
/// Names each tree's group by the majority of one nearest-neighbour classifier for each set of
/// leaves. The first `known` trees teach them and are cross-validated; the rest are predicted.
CloudReport classify_by_clouds(const TreeSet& trees, std::size_t known, const CloudOptions& options,
                               const CloudVoting& voting,
                               const Context& context = default_context());

}  // namespace treeatlas
