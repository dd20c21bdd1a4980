#include "commands/explore/sequences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "load/tree_kind.hpp"
#include "structure/rogue_sequences.hpp"
#include "structure/short_names.hpp"

namespace treeatlas {
namespace {

/// The search takes about a second for so many leaves, and a larger set is thinned.
constexpr std::size_t kMostSequencesExplored = 1'000'000;
constexpr std::size_t kFewestTreesAfterThinning = 50;
/// With fewer trees than this, a taxon's limits are too rough to speak of unasked.
constexpr std::size_t kFewestTreesExplored = 10;

/// What tells two clusters apart is no fault, so each is searched by itself.
std::vector<std::vector<Index>> groups_to_search(const Exploration& result) {
  if (kind_of_trees(result.trees).are_known_replicates()) return {};
  if (!result.structure.has_clusters()) return {all_indices(result.trees.size())};
  std::vector<std::vector<Index>> groups;
  groups.reserve(result.clusters.size());
  for (const Cluster& cluster : result.clusters) groups.push_back(cluster.trees);
  return groups;
}

}  // namespace

void find_bad_sequences(Exploration& result, const Context& context) {
  const TreeSet& trees = result.trees;
  std::vector<SuspectSequence> suspects;
  const std::size_t most =
      std::max(kFewestTreesAfterThinning, kMostSequencesExplored / most_leaves(trees));
  const std::size_t step = (trees.size() + most - 1) / most;
  for (const std::vector<Index>& group : groups_to_search(result)) {
    std::vector<Index> chosen;
    for (std::size_t i = 0; i < group.size(); i += step) chosen.push_back(group[i]);
    if (chosen.size() < kFewestTreesExplored) continue;
    const SequenceSearch search = find_suspect_sequences(trees.subset(chosen), context);
    result.has_checked_lengths = result.has_checked_lengths || search.has_lengths;
    for (SuspectSequence suspect : search.suspects) {
      suspect.tree = chosen[suspect.tree];
      suspects.push_back(suspect);
    }
  }
  // The verdict has already named a tree that is unlike all the others, and no taxon is to blame.
  std::vector<bool> is_told(trees.size());
  for (const Index tree : wholly_suspect_trees(suspects, trees))
    is_told[tree] = result.label_of_tree(tree) == 0;
  std::erase_if(suspects, [&](const SuspectSequence& suspect) {
    return is_told[suspect.tree] || suspect.severity() < kSeverityWorthMention;
  });
  std::ranges::stable_sort(suspects, std::greater(), &SuspectSequence::severity);
  result.cells = sequences_table(suspects, trees);
  if (suspects.empty()) return;
  result.on_cells = sequences_sentence(
      suspects, trees,
      distinct_tree_names(shorten_names(trees.names(), kRoomForName), result.covariates));
  if (step > 1)
    result.on_cells += fmt::format(" Only one tree in {} was searched for those.", step);
}

}  // namespace treeatlas
