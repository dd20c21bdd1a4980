#pragma once

// Suspect sequences in words and as a table.

#include <span>
#include <string>
#include <vector>

#include "tree/suspect_sequences.hpp"
#include "treeatlas/base/table.hpp"

namespace treeatlas {

/// Lineage sorting takes about one sequence in a thousand past its limit, so most large sets have
/// some. One that is this many times its limit is worth a word where nobody asked.
inline constexpr double kSeverityWorthMention = 1.5;

/// A row for each, with the columns that docs/rogues.md describes.
Table sequences_table(std::span<const SuspectSequence> suspects, const TreeSet& trees);

/// The lines of a verdict: how many are suspect, the worst trees, and trees that are wrong as a
/// whole.
std::vector<std::string> sequences_verdict(const SequenceSearch& search, const TreeSet& trees,
                                           std::span<const std::string> tree_names);

/// One sentence that names the first two, or nothing if there are none.
std::string sequences_sentence(std::span<const SuspectSequence> suspects, const TreeSet& trees,
                               std::span<const std::string> tree_names);

/// The trees in which over a third of the taxa, and more than a swap or two, are suspect. In the
/// order of their first suspects.
std::vector<Index> wholly_suspect_trees(std::span<const SuspectSequence> suspects,
                                        const TreeSet& trees);

}  // namespace treeatlas
