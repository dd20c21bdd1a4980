#pragma once

// Which topologies a sample finds credible, and how a given tree stands among them. The trees all
// have the same taxa, and their weights count.

#include <cstddef>
#include <optional>
#include <vector>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

inline constexpr double kCredibleMass = 0.95;

/// The distinct topologies, commonest first.
struct RankedTopologies : Topologies {
  std::vector<double> shares;
  std::vector<std::size_t> counts;
  /// The share of the topologies that were sampled only once. It estimates the probability of all
  /// those that were never sampled (Good 1953).
  double unrepeated = 0;
  /// How many of the first make the 95% credible set, with any that tie with its last. It is 0 if
  /// over 5% are unrepeated, since the set then has members that the sample has not met.
  std::size_t credible = 0;
  /// The fewest that have 95% of the sample, in either case.
  std::size_t holding_most = 0;
};

RankedTopologies rank_topologies(const TreeSet& trees, bool rooted, const Context& context);

struct CladeStanding {
  /// The clade, or the smaller side of the split.
  std::vector<TaxonId> taxa;
  double frequency = 0;
  /// The commonest clade that cannot be in one tree with it, if that has `kStrongRival` or more.
  std::vector<TaxonId> rival;
  double rival_frequency = kNA;

  /// Where the data leave a group unresolved, every way to resolve it is rare and none is wrong. So
  /// a clade is rejected only if it is rare and the sample has a strong rival to it.
  static constexpr double kRare = 0.05;
  static constexpr double kStrongRival = 0.3;
  bool is_rejected() const { return frequency < kRare && !rival.empty(); }
};

struct TreeStanding {
  /// Of its topology in the sample.
  double frequency = 0;
  /// The share of the sample that is at least as probable. It is NA if polytomies, in the tree or
  /// in the sample, keep them from being compared.
  double level = kNA;
  /// For each sampled tree, 1 if it is in that share and 0 if not.
  std::vector<double> is_as_probable;
  /// Whether topologies were ranked by their counts, and not by the frequencies of their clades.
  bool is_counted = false;
  /// Whether it is in the 95% credible set, if that can be told.
  std::optional<bool> is_credible;
  /// The rarest first.
  std::vector<CladeStanding> clades;
  /// How many clades are rejected on average in the sample's own trees, of which a few are tried.
  double usually_rejected = 0;
};

/// Where topologies do not repeat, a tree's probability is taken to go with the product of its
/// clades' frequencies, as in CCD0. The sampled trees are the draws against which it is ranked.
/// Each tenth of them is scored, and the `tree` with it, by the frequencies in the other nine, so a
/// fresh tree from the same source is outside the set one time in twenty, however many new clades
/// it has.
TreeStanding standing_of(const Tree& tree, const TreeSet& trees, bool rooted,
                         const Context& context);

}  // namespace treeatlas
