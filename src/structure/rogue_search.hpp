#pragma once

// A rogue is a taxon whose place varies so much that the majority consensus says more without it.
// See docs/rogues.md.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tree/rogue_scores.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct RogueSearchOptions {
  RogueScore score = RogueScore::kSpic;
  bool rooted = false;
  std::size_t most_steps = SIZE_MAX;
  bool wants_consensus = false;
};

/// What a majority consensus says. The score is NA if the taxa are too few to have a split.
struct ConsensusWorth {
  double score = kNA;
  /// Its inner branches.
  std::size_t branches = 0;
  /// Their mean support, or NA if there are none.
  double support = kNA;
};

/// A branch of the consensus that gains support when taxa are dropped, since the trees had them on
/// either side of it.
struct BranchGain {
  /// The share of the trees that have the branch without them.
  double support = 0;
  /// How far that is above its support with them on its commoner side.
  double rise = 0;

  auto operator<=>(const BranchGain&) const = default;
};

struct RogueStep {
  /// One taxon or an agreed clade, in the order of their names.
  std::vector<TaxonId> taxa;
  double gain = 0;
  /// The branches that these taxa were breaking, from the least supported.
  std::vector<BranchGain> branches;
  /// How many of them they break in an average tree, which is the sum of the rises, and the
  /// standard error of that mean if the trees are independent.
  double broken = 0;
  double broken_error = 0;
  /// Without these taxa and those of the steps before.
  ConsensusWorth after;
};

struct RogueSearch {
  ConsensusWorth before;
  std::vector<RogueStep> steps;
  /// If it was wanted, the majority consensus without the taxa dropped, with supports as labels.
  std::optional<Tree> consensus;

  ConsensusWorth after() const { return steps.empty() ? before : steps.back().after; }
  /// The taxa of all the steps, in order.
  std::vector<TaxonId> dropped() const;
};

/// Drops the taxon or small agreed clade that raises the score most, until none does. A tie goes
/// to the drop that allows the best next one, then to fewer taxa, and then to the first name.
/// The trees all have the same taxa, and some weight.
///
/// It reads the trees once, and each step then takes time about linear in their distinct splits.
RogueSearch search_rogues(const TreeSet& trees, const RogueSearchOptions& options,
                          const Context& context);

}  // namespace treeatlas
