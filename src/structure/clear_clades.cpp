#include "structure/clear_clades.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "stats/proportions.hpp"
#include "stats/serial_dependence.hpp"
#include "tree/branch_votes.hpp"
#include "tree/split_values.hpp"

namespace treeatlas {
namespace {

double p_value_of(const CladeDifference& clade, const TreeGroups& groups) {
  const auto worth = [&](Index group) { return std::round(clade.effective[group]); };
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

/// The autocorrelation time in the chain of each clade's presence.
std::vector<double> times_of_clades(std::span<const CladeDifference> clades, const TreeSet& trees,
                                    const TreeChain& chain, bool rooted, const Context& context) {
  constexpr std::size_t kMostMeasured = 2000;
  const std::size_t step = (chain.trees.size() - 1) / kMostMeasured + 1;
  std::vector<Index> spaced;
  for (std::size_t i = 0; i < chain.trees.size(); i += step) spaced.push_back(chain.trees[i]);
  std::vector<std::size_t> varying;
  std::vector<std::vector<TaxonId>> sides;
  for (std::size_t i = 0; i < clades.size(); ++i) {
    const double share = clades[i].frequencies[chain.group];
    if (!(share > 0 && share < 1)) continue;
    varying.push_back(i);
    sides.push_back(clades[i].side);
  }
  const Matrix present = split_values(trees, spaced, sides, rooted, SplitValue::kPresence, context);
  std::vector<double> times(clades.size(), chain.time);
  parallel_for(context, varying.size(), [&](std::size_t i) {
    times[varying[i]] =
        std::max(chain.time, autocorrelation_time_of(present.row(i)) * static_cast<double>(step));
  });
  return times;
}

/// Fisher's test has nothing to say of a group of one tree, which has its own rule.
void mark_against_lone_trees(std::span<CladeDifference> clades,
                             std::span<const std::vector<Index>> members) {
  for (Index lone = 0; lone < members.size(); ++lone) {
    for (Index group = 0; members[lone].size() == 1 && group < members.size(); ++group) {
      for (const Index i : clades_lacked(clades, lone, group))
        clades[i].is_clear |= clades[i].low == lone && clades[i].high == group;
    }
  }
}

}  // namespace

void find_effective_sizes(std::span<CladeDifference> clades, const TreeSet& trees,
                          const TreeGroups& groups, bool rooted, const Context& context) {
  std::vector<double> sizes(groups.names.size());
  for (const Index group : groups.of_tree) {
    if (group != kNone) ++sizes[group];
  }
  // By how much dependence multiplies the variance of each clade's frequency in each group.
  Matrix inflation(sizes.size(), clades.size(), 1);
  for (const TreeChain& chain : groups.chains) {
    if (chain.lag == 1) continue;
    const std::vector<double> times = times_of_clades(clades, trees, chain, rooted, context);
    const double share = static_cast<double>(chain.trees.size()) / sizes[chain.group];
    for (std::size_t i = 0; i < clades.size(); ++i)
      inflation(chain.group, i) += share * (times[i] - 1);
  }
  for (std::size_t i = 0; i < clades.size(); ++i) {
    for (std::size_t group = 0; group < sizes.size(); ++group) {
      const std::size_t most = groups.independent.empty() ? SIZE_MAX : groups.independent[group];
      clades[i].effective.push_back(
          std::min(static_cast<double>(clades[i].informative[group]) / inflation(group, i),
                   static_cast<double>(most)));
    }
  }
}

std::vector<Index> clades_lacked(std::span<const CladeDifference> clades, Index lone, Index group) {
  constexpr double kRare = 0.05;
  const auto absence = [&](Index i) { return 1 - clades[i].frequencies[group]; };
  std::vector<Index> common = all_indices(clades.size());
  std::erase_if(common, [&](Index i) { return !(absence(i) < kRare); });
  std::ranges::stable_sort(common, {}, absence);
  std::vector<Index> lacked;
  double chance = 0;
  auto next = common.begin();
  for (const Index i : common) {
    // Were the lone tree one of the group's, this clade would be absent from one tree more.
    const double one_tree = 1 / static_cast<double>(clades[i].informative[group] + 1);
    for (; next != common.end() && absence(*next) < absence(i) + 1.5 * one_tree; ++next)
      chance += absence(*next);
    if (clades[i].frequencies[lone] == 0 && chance + one_tree <= kRare) lacked.push_back(i);
  }
  return lacked;
}

void mark_clear(std::span<CladeDifference> clades, const TreeSet& trees, const TreeGroups& groups,
                std::span<const std::vector<Index>> members, bool rooted) {
  constexpr double kFalseDiscoveries = 0.05;
  // Effective sizes are estimates, and the clade that looks best is often one whose size is too
  // high.
  constexpr double kFalseDiscoveriesInChains = 0.01;
  constexpr double kNoticeable = 0.1;
  constexpr double kLarge = 0.5;
  constexpr std::size_t kLeading = 200;
  // Splits that do not vary cannot mislead, and so do not count among those tried.
  std::vector<double> p_values;
  const auto is_tested = [&](const CladeDifference& clade) {
    return clade.difference() > 0 && (groups.are_clusters || (members[clade.high].size() > 1 &&
                                                              members[clade.low].size() > 1));
  };
  for (const CladeDifference& clade : clades) {
    if (is_tested(clade)) p_values.push_back(p_value_of(clade, groups));
  }
  const bool has_chains =
      std::ranges::any_of(groups.chains, [](const TreeChain& chain) { return chain.lag > 1; });
  const double largest =
      largest_discovery(p_values, has_chains ? kFalseDiscoveriesInChains : kFalseDiscoveries);
  std::map<std::pair<Index, Index>, std::vector<CladeDifference*>> clear_between;
  for (CladeDifference& clade : clades.first(std::min(kLeading, clades.size()))) {
    const double difference = clade.difference();
    clade.is_clear =
        is_tested(clade) && difference >= kNoticeable &&
        (p_value_of(clade, groups) <= largest || (groups.are_clusters && difference > kLarge));
    if (clade.is_clear) clear_between[{clade.high, clade.low}].push_back(&clade);
  }
  if (!groups.are_clusters) mark_against_lone_trees(clades, members);
  if (trees.all_have_same_taxa()) return;
  for (const auto& [between, clear] : clear_between)
    confirm_on_shared_taxa(clear, trees, members[between.first], members[between.second], rooted);
}

}  // namespace treeatlas
