#include "structure/clear_clades.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "stats/proportions.hpp"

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

/// Taxa inside a split's side, and outside it.
using Counts = std::array<Index, 2>;

/// Whether the tree parts the taxa that count in `of_taxon`, which sum to `all`.
bool has_split(const Tree& tree, std::span<const Counts> of_taxon, Counts all, bool rooted) {
  std::vector<Counts> below(tree.nodes().size());
  for (Index i = 0; i < tree.root(); ++i) {
    const Node& node = tree.nodes()[i];
    if (node.is_leaf()) below[i] = of_taxon[node.taxon];
    if (below[i] == Counts{all[0], 0} || (!rooted && below[i] == Counts{0, all[1]})) return true;
    for (const std::size_t side : {0, 1}) below[node.parent][side] += below[i][side];
  }
  return false;
}

/// A tree that lacks the taxa that would contradict a split counts for it, so the group with more
/// missing seems to have it more often. This is the difference within pairs of trees, one from each
/// group, on the taxa that they share.
double paired_difference(const CladeDifference& clade, const TreeSet& trees,
                         std::span<const std::vector<Index>> members, bool rooted) {
  constexpr std::size_t kPairs = 200;
  double difference = 0;
  double informative = 0;
  for (std::size_t pair = 0; pair < kPairs; ++pair) {
    const auto tree_of = [&](Index group) -> const Tree& {
      return trees[members[group][pair * members[group].size() / kPairs]];
    };
    std::vector<Index> seen(trees.taxa().size());
    std::vector<Counts> of_taxon(seen.size());
    Counts all{};
    for (const Index group : {clade.high, clade.low}) {
      for (const Node& node : tree_of(group).nodes()) {
        if (!node.is_leaf() || ++seen[node.taxon] < 2) continue;
        const std::size_t side = std::ranges::binary_search(clade.side, node.taxon) ? 0 : 1;
        ++of_taxon[node.taxon][side];
        ++all[side];
      }
    }
    if (all[0] < 2 || all[1] < (rooted ? 1U : 2U)) continue;
    ++informative;
    difference += has_split(tree_of(clade.high), of_taxon, all, rooted) ? 1 : 0;
    difference -= has_split(tree_of(clade.low), of_taxon, all, rooted) ? 1 : 0;
  }
  return informative > 0 ? difference / informative : 0;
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
  const bool same_taxa = trees.all_have_same_taxa();
  for (CladeDifference& clade : clades.first(std::min(kLeading, clades.size()))) {
    const double difference = clade.difference();
    clade.is_clear =
        difference >= kNoticeable &&
        (p_value_of(clade, groups) <= largest || (groups.are_clusters && difference > kLarge)) &&
        (same_taxa || paired_difference(clade, trees, members, rooted) >= difference / 2);
  }
}

}  // namespace treeatlas
