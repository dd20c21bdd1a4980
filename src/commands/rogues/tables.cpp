#include <utility>

#include "commands/rogues/rogues.hpp"
#include "structure/rogue_sequences.hpp"

namespace treeatlas {
namespace {

/// The taxa of a clade share its gain equally, so that the column adds up to the whole gain.
Table table_of_rogue_taxa(const RogueAnalysis& result) {
  const std::vector<RogueStep>& steps = result.search.steps;
  std::vector<Index> step_of;
  for (Index step = 0; step < steps.size(); ++step)
    step_of.insert(step_of.end(), steps[step].taxa.size(), step);
  Table table;
  table.add("taxon", pick(result.trees.taxa().names(), result.search.dropped()));
  table.add_each("step", step_of, [](Index step) { return step + 1; });
  table.add_each("gain", step_of, [&](Index step) {
    return steps[step].gain / static_cast<double>(steps[step].taxa.size());
  });
  table.add_each("score", step_of, [&](Index step) { return steps[step].after.score; });
  table.add_each("branches", step_of, [&](Index step) { return steps[step].after.branches; });
  table.add_each("broken", step_of, [&](Index step) { return steps[step].broken; });
  return table;
}

Table table_of_rogue_places(const RogueAnalysis& result) {
  const std::vector<TaxonId> rogues = result.search.dropped();
  Table::Texts taxa;
  std::vector<RoguePlace> places;
  for (std::size_t i = 0; i < rogues.size(); ++i) {
    const std::vector<RoguePlace>& own = result.places.of_rogue[i];
    taxa.insert(taxa.end(), own.size(), result.trees.taxa().name(rogues[i]));
    places.insert(places.end(), own.begin(), own.end());
  }
  const std::vector<std::string> clades = consensus_clade_names(result);
  const std::vector<Index> sizes = clade_sizes(result.places.consensus);
  Table table;
  table.add("taxon", std::move(taxa));
  table.add_each("share", places, &RoguePlace::share);
  table.add_each("joins", places,
                 [](const RoguePlace& at) { return at.on_edge ? "edge" : "node"; });
  table.add_each("clade", places, [&](const RoguePlace& at) { return clades[at.node]; });
  table.add_each("size", places, [&](const RoguePlace& at) { return sizes[at.node]; });
  return table;
}

}  // namespace

std::vector<NamedTable> tables(const RogueAnalysis& result) {
  return {{"taxa", table_of_rogue_taxa(result)},
          {"places", table_of_rogue_places(result)},
          {"cells", sequences_table(result.suspects(), result.trees)}};
}

}  // namespace treeatlas
