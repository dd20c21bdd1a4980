#include "treeatlas/tree/split_frequencies.hpp"

#include <algorithm>

#include "treeatlas/tree/split_table.hpp"
#include "treeatlas/tree/topologies.hpp"

namespace treeatlas {
namespace {

std::vector<TaxonId> taxa_of(const Clades& tree, const Clade& clade, bool rooted,
                             std::span<const TaxonId> taxon_of_leaf) {
  const bool other_side = !rooted && 2 * clade.size() > tree.leaf_count();
  std::vector<TaxonId> taxa;
  for (Index i = 0; i < tree.leaf_count(); ++i) {
    if ((i >= clade.begin && i < clade.end) != other_side)
      taxa.push_back(taxon_of_leaf[tree.order[i]]);
  }
  std::ranges::sort(taxa);
  return taxa;
}

}  // namespace

std::vector<SplitFrequencies> common_splits(const TreeSet& trees,
                                            std::span<const std::vector<Index>> groups,
                                            double least, bool rooted, const Context& context) {
  const Topologies topologies = distinct_topologies(trees, rooted, context);
  const std::vector<Clades> clades =
      clades_of(trees.subset(topologies.first_tree), {.rooted = rooted}, context);
  const SplitTable table(clades, context);
  const auto frequencies_in = [&](const std::vector<Index>& group) {
    std::vector<double> shares(table.size());
    for (const Index tree : group) {
      for (const SplitId split : table.of(topologies.of_tree[tree])) ++shares[split];
    }
    for (double& share : shares) share /= static_cast<double>(group.size());
    return shares;
  };
  // Counting twice saves holding every rare split's frequency in every group.
  std::vector<double> highest(table.size());
  for (const std::vector<Index>& group : groups) {
    std::ranges::transform(frequencies_in(group), highest, highest.begin(),
                           [](double a, double b) { return std::max(a, b); });
  }
  const std::vector<TaxonId> taxon_of_leaf = trees[0].taxa();
  std::vector<SplitFrequencies> found;
  std::vector<SplitId> ids;
  for (std::size_t tree = 0; tree < clades.size(); ++tree) {
    for (std::size_t i = 0; i < clades[tree].split_count(); ++i) {
      const SplitId split = table.of(tree)[i];
      if (highest[split] < least || (!ids.empty() && split <= ids.back())) continue;
      ids.push_back(split);
      found.push_back({taxa_of(clades[tree], clades[tree].clades[i], rooted, taxon_of_leaf)});
    }
  }
  for (const std::vector<Index>& group : groups) {
    const std::vector<double> shares = frequencies_in(group);
    for (std::size_t i = 0; i < ids.size(); ++i) found[i].in_group.push_back(shares[ids[i]]);
  }
  return found;
}

}  // namespace treeatlas
