#pragma once

#include <map>

#include "io/name_dates.hpp"
#include "tree/restriction.hpp"
#include "treeatlas/analysis/subtrees.hpp"
#include "treeatlas/present/figures.hpp"

namespace treeatlas {

/// Leaves in order, and the sets of them that make subtrees.
struct LeafSets {
  std::vector<TaxonId> leaves;
  Subsets sets;
  /// If they are a sample, a sentence that says so.
  std::string caveat;

  std::vector<TaxonId> operator[](std::size_t set) const { return pick(leaves, sets[set]); }
  /// Such as "a to d", from the first leaf of the set to its last.
  std::string window(std::size_t set, const Taxa& taxa) const;
};

/// The leaves that the options ask for, in their order.
std::vector<TaxonId> ordered_leaves(const TreeSet& trees, const CloudOptions& options,
                                    const Context& context);
/// Throws `InputError` if the subtrees of so many `trees` would not fit in memory.
LeafSets choose_sets(std::vector<TaxonId> leaves, std::size_t trees, const CloudOptions& options);
Clouds clouds_of(const TreeSet& trees, const LeafSets& sets, const MetricChoice& metric,
                 const Context& context);

/// No trees, on the leaves 1 to k.
TreeSet on_positions(std::size_t k, std::span<const Run> runs);
void require_room_for_subtrees(double count, std::size_t k);
/// The metric with its defaults filled in. Throws `InputError` unless it can tell trees of `k`
/// leaves apart.
MetricChoice metric_for(const MetricChoice& choice, const TreeSet& subtrees,
                        const Context& context);
CloudReport report_on(const Clouds& clouds);

/// The ith tree of every cloud against that of every other.
Matrix distances_on_set(const Clouds& clouds, std::size_t set, const Context& context);

/// Throws `InputError` if comparing every two clouds takes too long, at `each` distances a pair.
void require_few_distances(const Clouds& clouds, double each);

/// For the year in which each season begins, its outcome.
std::map<int, double> read_outcomes(const OutcomeSource& source, const Context& context);

/// A window with fewer ways to choose its sequences can hardly vary.
inline constexpr double kFewChoices = 10;

/// These two draw the tables "clouds" of `season_variances` and "distributions" of `match_clouds`.
std::vector<Figure> season_figures(const SeasonClouds& clouds, const Table& table);
Figure match_figure(const Table& distributions);

}  // namespace treeatlas
