#include "structure/clear_clades.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "stats/proportions.hpp"
#include "tree/branch_votes.hpp"

namespace treeatlas {
namespace {

double p_value_of(const CladeDifference& clade, const TreeGroups& groups) {
  const auto worth = [&](Index group) {
    const std::size_t most = groups.independent.empty() ? SIZE_MAX : groups.independent[group];
    return static_cast<double>(std::min(clade.informative[group], most));
  };
  const auto hits = [&](Index group) {
    return std::round(clade.frequencies[group] * worth(group));
  };
  // Any group could have been the higher, and any other the lower.
  const auto choices = static_cast<double>(groups.names.size() * (groups.names.size() - 1));
  return choices *
         fisher_p_value(hits(clade.high), worth(clade.high), hits(clade.low), worth(clade.low));
}

/// A tree that lacks the taxa that would contradict a split counts for it, so the group with more
/// taxa missing seems to have the split more often. Pairs of trees, one from the group where the
/// `clades` are commoner and one from where they are rarer, are therefore compared on the taxa that
/// both have. A clade stays clear if at least half of its difference remains.
void confirm_on_shared_taxa(std::span<CladeDifference* const> clades, const TreeSet& trees,
                            std::span<const Index> high, std::span<const Index> low, bool rooted) {
  constexpr std::size_t kPairs = 200;
  std::vector<double> differences(clades.size());
  std::vector<double> informative(clades.size());
  for (std::size_t pair = 0; pair < kPairs; ++pair) {
    const Tree& high_tree = trees[high[pair * high.size() / kPairs]];
    const Tree& low_tree = trees[low[pair * low.size() / kPairs]];
    std::vector<TaxonId> shared;
    std::ranges::set_intersection(high_tree.taxa(), low_tree.taxa(), std::back_inserter(shared));
    RestrictedSplits in_high(shared, rooted);
    RestrictedSplits in_low = in_high;
    in_high.assign(high_tree);
    in_low.assign(low_tree);
    for (std::size_t i = 0; i < clades.size(); ++i) {
      const RestrictedSplits::Group side = in_high.group_of(clades[i]->side);
      if (!in_high.speaks_to(side)) continue;
      ++informative[i];
      differences[i] += (in_high.has(side) ? 1 : 0) - (in_low.has(side) ? 1 : 0);
    }
  }
  for (std::size_t i = 0; i < clades.size(); ++i) {
    clades[i]->is_clear =
        informative[i] > 0 && differences[i] / informative[i] >= clades[i]->difference() / 2;
  }
}

}  // namespace

void mark_clear(std::span<CladeDifference> clades, const TreeSet& trees, const TreeGroups& groups,
                std::span<const std::vector<Index>> members, bool rooted) {
  constexpr double kFalseDiscoveries = 0.05;
  constexpr double kNoticeable = 0.1;
  constexpr double kLarge = 0.5;
  constexpr std::size_t kLeading = 200;
  // Splits that do not vary cannot mislead, and so do not count among those tried.
  std::vector<double> p_values;
  for (const CladeDifference& clade : clades) {
    if (clade.difference() > 0) p_values.push_back(p_value_of(clade, groups));
  }
  const double largest = largest_discovery(p_values, kFalseDiscoveries);
  std::map<std::pair<Index, Index>, std::vector<CladeDifference*>> clear_between;
  for (CladeDifference& clade : clades.first(std::min(kLeading, clades.size()))) {
    const double difference = clade.difference();
    clade.is_clear = difference >= kNoticeable && (p_value_of(clade, groups) <= largest ||
                                                   (groups.are_clusters && difference > kLarge));
    if (clade.is_clear) clear_between[{clade.high, clade.low}].push_back(&clade);
  }
  if (trees.all_have_same_taxa()) return;
  for (const auto& [between, clear] : clear_between)
    confirm_on_shared_taxa(clear, trees, members[between.first], members[between.second], rooted);
}

}  // namespace treeatlas
