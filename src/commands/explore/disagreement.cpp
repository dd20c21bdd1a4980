#include "commands/explore/disagreement.hpp"

#include <algorithm>
#include <set>

#include "commands/explore/sequences.hpp"
#include "load/genome_places.hpp"
#include "structure/conflict_axes.hpp"
#include "structure/conflict_covariates.hpp"
#include "structure/find_conflicts.hpp"
#include "structure/rogue_naming.hpp"
#include "structure/short_names.hpp"
#include "tree/sample.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The runs, and the user's columns. What is worked out from the trees themselves, such as their
/// balance or a sampler's likelihood, goes with their topology in any set, and so tells nothing.
Table columns_to_test(const Exploration& result, const Metadata& metadata) {
  const TreeSet& trees = result.trees;
  Table table;
  if (trees.runs().size() > 1 && trees.runs().size() < trees.size()) {
    std::vector<std::string> runs;
    for (const Run& run : trees.runs()) runs.push_back(run.name);
    runs = shorten_names(runs, 0);
    table.add("run", trees.size(), [&](std::size_t i) { return runs[trees.info(i).run]; });
  }
  const std::vector<std::string>& own = trees.runs().front().columns;
  std::set<std::string> seen{"run"};
  if (result.genome) seen.insert_range(repeated_position_columns(metadata));
  for (const std::string& name : metadata.columns()) {
    if (!seen.insert(name).second || (trees.has_traces() && std::ranges::count(own, name) > 0))
      continue;
    const std::vector<Table::Column>& covariates = result.covariates.columns();
    if (const auto found = std::ranges::find(covariates, name, &Table::Column::name);
        found != covariates.end()) {
      table.add(name, found->cells);
      continue;
    }
    // Text with too many values to colour a map by, such as scaffolds, can still be tested.
    try {
      Table::Texts cells = *metadata.cells_of(name);
      if (std::ranges::none_of(
              cells, [](const std::string& cell) { return parse_number(cell).has_value(); }) ||
          cells == trees.names())
        table.add(name, std::move(cells));
    } catch (const InputError&) {
      // Two columns of this name disagree, of which finding the covariates has warned.
      continue;
    }
  }
  return table;
}

/// The clusters as one conflict, with a split and an arrangement for each, so that the same test
/// serves for what goes with them.
Conflicts clusters_as_conflict(const Exploration& result) {
  Conflict conflict{.arrangement_of_tree = cluster_groups(result).of_tree};
  for (Index cluster = 0; cluster < result.clusters.size(); ++cluster) {
    conflict.splits.push_back({.frequency = result.clusters[cluster].share});
    conflict.arrangements.push_back({.splits = {cluster}});
  }
  return {.conflicts = {std::move(conflict)}};
}

}  // namespace

void find_disagreement(Exploration& result, const Metadata& metadata, const Context& context) {
  const TreeSet& trees = result.trees;
  const bool rooted = result.options.metric.options.rooted;
  const bool has_clusters = result.structure.has_clusters();
  const Table columns = columns_to_test(result, metadata);
  if (has_clusters) {
    result.clades = contrast_clades(trees, cluster_groups(result), {rooted}, context);
    result.cluster_associations =
        find_associations(trees, clusters_as_conflict(result), columns, context);
  }
  result.conflicts =
      find_conflicts(trees, {rooted, outgroup_taxa(trees, result.options.outgroup)}, context);
  result.associations = find_associations(trees, result.conflicts, columns, context);
  result.axes =
      conflicts_of_axes(result.conflicts, result.map.in(2).axes, result.points.first_tree, context);
  const NamedRogues rogues = name_rogues(trees, rooted, has_clusters, context);
  result.rogues = rogues.taxa;
  result.on_rogues = rogue_sentence(rogues);
  find_bad_sequences(result, context);
}

}  // namespace treeatlas
