#pragma once

// Which taxa blur the consensus, what it is without them, and where they go. See docs/rogues.md.

#include <string>
#include <string_view>
#include <vector>

#include "structure/rogue_places.hpp"
#include "structure/rogue_search.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/present/json.hpp"

namespace treeatlas {

struct RogueOptions {
  RogueScore score = RogueScore::kSpic;
  bool rooted = false;
  /// An unrooted consensus is written with these taxa at its base.
  std::vector<std::string> outgroup;
};

struct RogueAnalysis {
  RogueOptions options;
  /// All the trees, and those that were searched: see `rogue_scope`.
  TreeSet trees;
  TreeSet searched;
  RogueSearch search;
  /// Of `search.dropped()`, in that order.
  RoguePlaces places;
};

/// Throws `InputError` if too few taxa are shared for the trees to have a branch.
RogueAnalysis analyse_rogues(const TreeSet& trees, const RogueOptions& options,
                             const Context& context);

/// All the trees without the rogues.
TreeSet cleaned_trees(const RogueAnalysis& result);
/// The majority consensus without the rogues, as a set of one tree.
TreeSet cleaned_consensus(const RogueAnalysis& result);

/// "spic" or "rbic".
std::string_view name_of(RogueScore score);

/// For each node of the consensus, its taxon, or "A and B", or "A to B (7 taxa)" for the smallest
/// clade that holds those two.
std::vector<std::string> consensus_clade_names(const RogueAnalysis& result);

std::vector<std::string> verdict(const RogueAnalysis& result);
/// "taxa" has a row for each rogue, and "places" one for each place that a rogue takes.
std::vector<NamedTable> tables(const RogueAnalysis& result);
std::string to_json(const RogueAnalysis& result, const Provenance& provenance);
/// The consensus, with the places of the worst rogues marked.
Figure rogue_figure(const RogueAnalysis& result);

}  // namespace treeatlas
