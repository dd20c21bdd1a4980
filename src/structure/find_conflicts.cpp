#include "structure/find_conflicts.hpp"

#include <algorithm>
#include <utility>

#include "structure/conflict_layout.hpp"
#include "structure/conflict_movers.hpp"
#include "structure/part_names.hpp"
#include "structure/partial_conflicts.hpp"
#include "structure/small_topologies.hpp"

namespace treeatlas {
namespace {

/// The taxa of the trees that have a weight, by name, so that their order in the files decides
/// nothing, and whether each of those trees has them all.
std::pair<std::vector<TaxonId>, bool> weighted_taxa_by_name(const TreeSet& trees) {
  std::vector<bool> is_present(trees.taxa().size());
  std::vector<TaxonId> taxa;
  std::size_t fewest = is_present.size();
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    if (trees.info(tree).weight <= 0) continue;
    fewest = std::min(fewest, trees[tree].leaf_count());
    if (taxa.size() == is_present.size()) continue;
    for (const Node& node : trees[tree].nodes()) {
      if (!node.is_leaf() || is_present[node.taxon]) continue;
      is_present[node.taxon] = true;
      taxa.push_back(node.taxon);
    }
  }
  std::ranges::sort(taxa, {},
                    [&](TaxonId taxon) -> const auto& { return trees.taxa().name(taxon); });
  const bool are_complete = fewest == taxa.size();
  return {std::move(taxa), are_complete};
}

CountedBlocks count_complete_blocks(const TreeSet& trees, const LeafNumbering& leaves,
                                    const Context& context) {
  CountedBlocks counted{.census = take_split_census(trees, leaves, kCommonFrequency, context)};
  const std::span<const CommonSplit> splits = counted.census.splits;
  std::vector<SplitBlock> blocks = find_split_blocks(splits, leaves.size());
  std::erase_if(blocks, [&](const SplitBlock& block) {
    return block.splits.size() == 1 && !is_majority(splits[block.splits.front()].frequency);
  });
  counted.tree = join_split_blocks(splits, blocks, leaves.size());
  counted.junctions = count_arrangements(trees, leaves, splits, counted.tree, context);
  return counted;
}

}  // namespace

Conflicts find_conflicts(const TreeSet& trees, const ConflictOptions& options,
                         const Context& context) {
  constexpr std::size_t kFewestTaxa = 3;
  const auto [taxa, are_complete] = weighted_taxa_by_name(trees);
  if (taxa.size() < kFewestTaxa) return {.rooted = options.rooted};
  const SuggestingTrees suggesting =
      are_complete ? SuggestingTrees{} : choose_suggesting_trees(trees);
  const LeafNumbering leaves(are_complete ? taxa : well_sampled_taxa(trees, suggesting, taxa),
                             trees.taxa().size(), options.rooted);

  Conflicts found{.rooted = options.rooted};
  if (leaves.taxa.size() >= kFewestTaxa) {
    found =
        lay_out_conflicts(are_complete ? count_complete_blocks(trees, leaves, context)
                                       : count_partial_blocks(trees, suggesting, leaves, context),
                          leaves, options.outgroup);
    name_parts(trees, options.groups, found);
    found.topologies = count_small_topologies(trees, found);
  }
  found.has_missing_taxa = !are_complete;
  for (const TaxonId taxon : taxa) {
    if (leaves.leaf_of[taxon] == kNone) found.left_out.push_back(taxon);
  }
  parallel_for(context, found.conflicts.size(), [&](std::size_t rank) {
    Conflict& conflict = found.conflicts[rank];
    conflict.mover = find_mover(conflict);
    if (conflict.mover != kNone) conflict.placements = placements_of(conflict, conflict.mover);
  });
  return found;
}

std::vector<TaxonId> taxa_of_part(const Conflicts& found, const ConflictPart& part) {
  std::vector<TaxonId> taxa(part.size);
  for (Index i = 0; i < part.size; ++i) taxa[i] = found.taxa[(part.first + i) % found.taxa.size()];
  return taxa;
}

std::vector<TaxonId> taxa_of_split(const Conflicts& found, const Conflict& conflict, Index split) {
  std::vector<TaxonId> taxa;
  for (const Index part : parts_in(conflict.splits[split])) {
    const std::vector<TaxonId> more = taxa_of_part(found, conflict.parts[part]);
    taxa.insert(taxa.end(), more.begin(), more.end());
  }
  return taxa;
}

}  // namespace treeatlas
