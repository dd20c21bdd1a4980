#include "structure/small_topologies.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "structure/arrangement_trees.hpp"

namespace treeatlas {
namespace {

/// A set of up to six leaves is a number below 64, so a set of such sets is a word.
using SmallTopology = std::uint64_t;
static_assert(kMostTaxaForTopologies <= 6);

/// The tree's clades or, if unrooted, its splits by their sides without the first leaf. None if it
/// has other taxa than those with a bit.
std::optional<SmallTopology> small_topology_of(const Tree& tree, std::span<const unsigned> bit_of,
                                               std::size_t taxa, bool rooted) {
  if (tree.leaf_count() != taxa) return std::nullopt;
  const unsigned all = (1U << taxa) - 1;
  std::array<unsigned, 2 * kMostTaxaForTopologies> below{};
  SmallTopology topology = 0;
  for (Index i = 0; i < tree.root(); ++i) {
    const Node& node = tree.nodes()[i];
    if (node.is_leaf()) below[i] = bit_of[node.taxon];
    below[node.parent] |= below[i];
    const unsigned side = !rooted && (below[i] & 1U) != 0 ? all & ~below[i] : below[i];
    if (std::popcount(side) >= 2 && (rooted || side != all - 1))
      topology |= SmallTopology{1} << side;
  }
  return below[tree.root()] == all ? std::optional(topology) : std::nullopt;
}

Tree tree_of_small_topology(SmallTopology topology, Index taxa) {
  std::vector<std::vector<Index>> clades;
  for (; topology != 0; topology &= topology - 1) {
    const auto side = static_cast<unsigned>(std::countr_zero(topology));
    std::vector<Index>& clade = clades.emplace_back();
    for (Index leaf = 0; leaf < taxa; ++leaf) {
      if (((side >> leaf) & 1U) != 0) clade.push_back(leaf);
    }
  }
  return tree_with_clades(clades, taxa);
}

}  // namespace

std::vector<CountedTopology> count_small_topologies(const TreeSet& trees, const Conflicts& found) {
  const auto taxa = static_cast<Index>(found.taxa.size());
  if (taxa > kMostTaxaForTopologies) return {};
  std::vector<unsigned> bit_of(trees.taxa().size());
  for (Index leaf = 0; leaf < taxa; ++leaf) bit_of[found.taxa[leaf]] = 1U << leaf;
  std::map<SmallTopology, CountedTopology> counts;
  double total = 0;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const auto topology = small_topology_of(trees[tree], bit_of, taxa, found.rooted);
    const double weight = trees.info(tree).weight;
    if (!topology || weight <= 0) continue;
    CountedTopology& counted = counts[*topology];
    counted.frequency += weight;
    ++counted.trees;
    total += weight;
  }
  std::vector<CountedTopology> topologies;
  topologies.reserve(counts.size());
  for (const auto& [topology, counted] : counts) {
    topologies.push_back(
        {newick_of_shape(tree_of_small_topology(topology, taxa), found.short_names),
         counted.frequency / total, counted.trees});
  }
  std::ranges::stable_sort(topologies, std::greater{}, &CountedTopology::frequency);
  return topologies;
}

}  // namespace treeatlas
