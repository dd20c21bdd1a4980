#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/ranked/genealogy.hpp"
#include "treeatlas/space/distances.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct MetricOptions {
  /// Compare rooted trees, with the root as an extra leaf.
  bool rooted = false;
  /// Divide by the metric's own scale; see docs/distances.md.
  bool normalize = false;
  /// Compare each pair on the taxa that both have. Too few of those give NA.
  bool shared_taxa = false;
  /// For `path`: sum branch lengths, and do not count edges.
  bool lengths = false;
  /// For `kc`: the weight of branch lengths against topology, from 0 to 1.
  double lambda = 0;
  /// For `bhv` and `bhv-angle`: whether the edges to the leaves count.
  bool pendants = true;
  /// For `ranked` and `genealogy`: sum absolute differences; align each pair of tip-dated trees by
  /// itself; and how trees are ranked.
  bool l1 = false;
  bool pairwise = false;
  ranked::Reading reading;
};

/// Two splits that a matching distance pairs, or one that it leaves unpaired. Each is given by its
/// clade if the trees are rooted, and otherwise by its smaller side.
struct MatchedSplits {
  std::vector<TaxonId> first;
  std::vector<TaxonId> second;
  double score = 0;
  /// What this adds to the distance.
  double distance = 0;
};

class TreeCentre : public Centre {
 public:
  virtual Tree tree() const = 0;
};

/// The means of one set of trees.
struct TreeMeans {
  /// What it finds are `TreeCentre`s.
  CentreFinder find;
  /// How they differ from the Frechet mean, or nothing.
  std::string caveat;
};

/// The time that a metric takes over one pair of trees, in nanoseconds for each unit below. The
/// figures were fitted to trees of 30 to 1,000 leaves on an AMD EPYC.
struct PairCost {
  double leaf = 0;
  double leaf_squared = 0;
  /// Takes the place of `leaf_squared` if each pair must first be cut down to its shared taxa.
  double leaf_squared_if_taxa_differ = 0;
  /// These count the splits that one tree has and the other lacks.
  double split_squared = 0;
  double split_cubed = 0;
  /// If not 0, large trees take another method, which costs this much for each of those splits.
  double split_if_large = 0;
};

/// A row of the registry. Other code asks for these properties, and never tests a metric's name.
struct Metric {
  /// When it reads branch lengths.
  enum class Lengths : std::uint8_t { kNever, kAlways, kWithLengthsOption, kWithLambda };
  /// The space of trees in which the distance is the length of a shortest path.
  enum class Space : std::uint8_t { kNone, kBhv, kProjective };

  /// These take trees that `check_trees` has passed, and options from `checked_options`.
  using Prepare = std::unique_ptr<Distances>(const TreeSet&, const MetricOptions&, const Context&);
  using Match = std::vector<MatchedSplits>(const TreeSet& two_trees, const MetricOptions&);

  /// For trees on the same taxa, and distances that are not normalised.
  using Means = TreeMeans(const TreeSet&, const MetricOptions&, const Context&);
  /// A sentence on how its values for these trees are approximate, or nothing.
  using Approximation = std::string(const TreeSet&, const MetricOptions&);

  std::string_view name;
  std::string_view title;
  std::string_view citation;
  Prepare* prepare = nullptr;
  /// Null unless it is a matching distance.
  Match* match = nullptr;
  /// Null if it has no mean.
  Means* means = nullptr;
  /// Null if it is always exact.
  Approximation* approximation = nullptr;
  PairCost cost;
  std::size_t most_leaves = SIZE_MAX;
  /// A metric of another family, under which real clusters should appear again.
  std::string_view second_opinion = "quartet";
  Lengths lengths = Lengths::kNever;
  Space space = Space::kNone;
  bool always_rooted = false;
  bool can_omit_pendants = false;
  /// It scales each tree to one size, so it cannot take a tree of no length.
  bool scales_trees = false;
  /// It is the number of splits in which two trees differ, which is the quickest to work out.
  bool counts_splits = false;
  /// It matches splits by the information that they share.
  bool matches_information = false;
  /// It compares binary trees of one size, whatever their taxa.
  bool unlabelled = false;
  /// It is unlabelled, and reads the times of the branchings as well as their order.
  bool with_times = false;
  /// Its mean takes a long search, so there is no time to find thousands of them.
  bool has_slow_mean = false;

  /// The options as this metric takes them. Throws `InputError` for one that is not for it.
  MetricOptions checked_options(MetricOptions options) const;
  bool uses_lengths(const MetricOptions& options) const;
};

/// Every metric. This list drives the help and the conformance tests.
std::span<const Metric> metrics();

/// Throws `InputError`, listing the choices, if there is none of that name.
const Metric& find_metric(std::string_view name);

/// Fewer shared taxa cannot tell two trees apart.
constexpr std::size_t fewest_shared_taxa(bool rooted, bool uses_lengths) {
  return (uses_lengths ? 3 : 4) - (rooted ? 1 : 0);
}

/// Throws `InputError`, naming the tree and the remedy, unless the metric can compare these trees.
void check_trees(const TreeSet& trees, const Metric& metric, const MetricOptions& options);

/// The same for trees of any sizes that are to be ranked.
void check_rankable(const TreeSet& trees);

/// Checks and prepares the trees. Hand the result to a driver such as `all_pairs`.
std::unique_ptr<Distances> measure(const TreeSet& trees, std::string_view metric,
                                   const MetricOptions& options = {},
                                   const Context& context = default_context());

/// A best matching of the splits of exactly two trees, what adds most to the distance first.
std::vector<MatchedSplits> match_splits(const TreeSet& trees, std::string_view metric,
                                        const MetricOptions& options = {});

}  // namespace treeatlas
