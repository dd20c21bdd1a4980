#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/analysis/input.hpp"
#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/io/alignment.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/present/json.hpp"

namespace treeatlas {

/// Defined in tree/annotated_tree.hpp.
enum class Heights : std::uint8_t;

enum class SummaryMethod : std::uint8_t {
  /// The splits above a threshold.
  kConsensus,
  /// The tree of the set with the largest product of clade frequencies.
  kMcc,
  /// The largest such product among the trees that can be put together from the set's forks.
  kHipstr,
  /// The same, among the trees that have every clade of the majority.
  kMrHipstr,
  /// The largest such product among all the trees that can be put together from the set's clades.
  kCcd0,
  /// The tree that agrees with the most quartets of the set.
  kQuartet,
  /// The tree of the set with the least summed squared distance to the others.
  kMedoid,
  /// The Frechet mean; under `bhv` unless another metric is chosen.
  kMean,
};

/// In the order of the enumerators.
inline constexpr std::array kSummaryMethodNames{"consensus", "mcc",     "hipstr", "mrhipstr",
                                                "ccd0",      "quartet", "medoid", "mean"};
inline constexpr std::array kHeightsNames{"ca", "median", "mean", "keep", "none"};

/// "strict" (1), "majority" (0.5), "greedy" (0), or a frequency such as "0.7" or "70%".
double parse_threshold(std::string_view text);

/// What ties the heights of dated trees to real time. At most one of the three is given. Without
/// any, heights count from each tree's youngest leaf.
struct Dating {
  /// The leaves' dates, if it has a `table` or a `field`.
  DateSource dates;
  /// The date of the youngest leaf, such as "2009-04-26" or "2009.32". Lengths are then years.
  std::string last_date;
  /// "TAXON=AGE": that leaf has this height in every tree.
  std::string tip_age;
};

struct SummaryOptions {
  SummaryMethod method = SummaryMethod::kConsensus;
  /// For a medoid or a mean; the others heed only `rooted`.
  MetricChoice metric;
  /// A consensus has the splits more frequent than this (0.5 if not given), or in every tree.
  /// Below 0.5 it takes each that fits with the commoner ones.
  std::optional<double> threshold;
  /// By default, common-ancestor heights if the trees are dated.
  std::optional<Heights> heights;
  /// Count splits even if the trees are rooted.
  bool unrooted = false;
  /// Give no tree for each mode.
  bool pooled = false;
  /// Of the sample in which clusters are sought.
  std::uint64_t seed = kDefaultSeed;
  Dating dating;
  /// The annotations whose numbers are states, as in type=2, and not amounts.
  std::vector<std::string> discrete;
  /// Whether to fill in `Summary::nodes`.
  bool node_table = false;
  /// For a medoid.
  SampleOptions sample;
};

/// A group of runs that agree, or a cluster of trees.
struct Mode {
  std::size_t trees = 0;
  /// Of the weight of all the trees.
  double share = 0;
  /// The names of the runs that have trees in it.
  std::vector<std::string> runs;
  double log_credibility = kNA;
};

struct Summary {
  /// As they were used, with `metric.options.rooted` saying whether clades were counted.
  SummaryOptions options;
  /// The pooled tree, and then one for each of the `modes`. Each split's frequency is its label,
  /// its summaries are its node's comments, and the settings are the tree's.
  TreeSet tree;
  std::size_t trees = 0;
  /// These are for a medoid or a mean.
  std::optional<MetricChoice> metric;
  double variance = kNA;
  /// For `mcc`, `hipstr`, `mrhipstr` and `ccd0`: the logarithm of the product of the clades'
  /// frequencies.
  double log_credibility = kNA;
  /// For `mcc`: the name of the tree chosen.
  std::string source;
  /// "runs" or "clusters" if there are modes, even if only the pooled tree was asked for.
  std::string modes_from;
  std::vector<Mode> modes;
  std::vector<std::string> caveats;
  /// In nats, of the distribution of trees that the method searches: CCD0 for `ccd0`, and CCD1 for
  /// `hipstr` and `mrhipstr`.
  double entropy = kNA;
  /// For `quartet`: how many of the trees' quartets it agrees with.
  double quartet_score = kNA;
  /// If there are dates, a height h is the decimal year `last_date - h * years_per_unit`.
  double last_date = kNA;
  double years_per_unit = kNA;
  /// The annotations of the trees' nodes that the summary does not have.
  std::vector<std::string> left_out;
  /// If asked for, a row for each node of the pooled tree, with its age in each run.
  Table nodes;
  /// If the trees were too many for all their pairs. The medoid is then the best of those tried.
  std::optional<Sampling> sampling;
};

/// Honours the trees' weights. See docs/summaries.md. If the trees were rooted on an `outgroup`,
/// so is the result.
Summary summarize(const TreeStream& trees, const SummaryOptions& options = {},
                  const Context& context = default_context(),
                  std::span<const std::string> outgroup = {});

/// The same from files. Memory does not grow with them, but for a medoid, a mean, or trees whose
/// taxa differ.
Summary summarize(const TreeInput& input, const SummaryOptions& options = {},
                  const Context& context = default_context());

/// The trees with their labels and lengths but no comments, for Newick.
TreeSet plain_trees(const Summary& summary);

std::string to_json(const Summary& result, const Provenance& provenance);

}  // namespace treeatlas
