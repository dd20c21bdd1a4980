#pragma once

// The search drops any taxon that raises the score, however little, and nearly every set of trees
// has some. A verdict names only those that a reader should know of. docs/methods.md gives the
// error rates of these thresholds.

#include <cstddef>
#include <string>
#include <vector>

#include "structure/rogue_search.hpp"

namespace treeatlas {

/// The rises in support, summed over the branches, are how many branches a taxon breaks in an
/// average tree. One uncertain node gives at most a half, and lineage sorting seldom more.
inline constexpr double kLeastBranchesBroken = 0.75;
inline constexpr double kBrokenByOneUncertainNode = 0.5;
/// The sum must also be so many standard errors above that half, which a few stray trees cannot do.
inline constexpr double kRogueStandardErrors = 2;
/// A taxon whose two commonest places hold more of the trees has rival places, and does not wander.
inline constexpr double kMostInTwoPlaces = 0.5;
/// At most so many taxa or clades are tried.
inline constexpr std::size_t kMostRoguesNamed = 10;

struct NamedRogues {
  /// The worst first.
  std::vector<std::string> taxa;
  /// The majority consensus with them and without them, scored by SPIC.
  ConsensusWorth before;
  ConsensusWorth after;
  /// What was searched. That is less than the whole set if it is very large or taxa are missing.
  std::size_t trees_searched = 0;
  std::size_t taxa_searched = 0;
  bool is_whole_set = true;
};

/// The taxa that have no settled place. A very large set is sampled, by weight and with a fixed
/// seed, so time and memory are bounded whatever the number of trees.
///
/// A taxon that is found in two regions of the tree may be a rogue, or may be what two histories
/// differ in. If the trees are known to fall into groups (`has_camps`), it is not named.
NamedRogues name_rogues(const TreeSet& trees, bool rooted, bool has_camps, const Context& context);

/// One sentence for a verdict, or nothing if there are no rogues.
std::string rogue_sentence(const NamedRogues& rogues);

/// Whether the taxa of a step break many branches, and beyond chance.
bool is_large_gain(const RogueStep& step);

/// "the majority consensus gains 5 branches", or whatever else shows best how it improves.
std::string consensus_change(const ConsensusWorth& before, const ConsensusWorth& after);

}  // namespace treeatlas
