#pragma once

// Which taxa blur the consensus, what it is without them, and where they go; and which single
// sequences are misplaced or overlong in their gene trees. See docs/rogues.md.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "structure/rogue_search.hpp"
#include "tree/rogue_places.hpp"
#include "tree/suspect_sequences.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/present/json.hpp"

namespace treeatlas {

struct RogueOptions {
  enum class Sought : std::uint8_t { kBoth, kTaxa, kSequences };

  RogueScore score = RogueScore::kSpic;
  bool rooted = false;
  /// An unrooted consensus is written with these taxa at its base.
  std::vector<std::string> outgroup;
  /// If not set, it is only taxa in a posterior or bootstraps, and both in other trees.
  std::optional<Sought> sought;
};

struct RogueAnalysis {
  RogueOptions options;
  /// All the trees, and those that were searched: see `rogue_scope`.
  TreeSet trees;
  TreeSet searched;
  RogueSearch search;
  /// Of `search.dropped()`, in that order.
  RoguePlaces places;
  /// If they were sought.
  std::optional<SequenceSearch> sequences;

  /// If not, `search` and `places` say nothing.
  bool has_searched_taxa() const { return searched.size() > 0; }
  std::span<const SuspectSequence> suspects() const {
    return sequences ? std::span(sequences->suspects) : std::span<const SuspectSequence>();
  }
};

/// Throws `InputError` if too few taxa are shared for the trees to have a branch, unless some
/// sequences can be judged all the same.
RogueAnalysis analyse_rogues(const TreeSet& trees, const RogueOptions& options,
                             const Context& context);

/// All the trees without the rogues and the suspect sequences.
TreeSet cleaned_trees(const RogueAnalysis& result);
/// The majority consensus without the rogues, as a set of one tree.
TreeSet cleaned_consensus(const RogueAnalysis& result);

/// "spic" or "rbic".
std::string_view name_of(RogueScore score);

/// For each node of the consensus, its taxon, or "A and B", or "A to B (7 taxa)" for the smallest
/// clade that holds those two.
std::vector<std::string> consensus_clade_names(const RogueAnalysis& result);

std::vector<std::string> verdict(const RogueAnalysis& result);
/// "taxa" has a row for each rogue, "places" one for each place that a rogue takes, and "cells" one
/// for each suspect sequence.
std::vector<NamedTable> tables(const RogueAnalysis& result);
std::string to_json(const RogueAnalysis& result, const Provenance& provenance);
/// The consensus, with the places of the worst rogues marked.
Figure rogue_figure(const RogueAnalysis& result);

}  // namespace treeatlas
