#pragma once

// A sequence is one taxon in one gene tree. It is suspect if the taxon is far from its usual place
// there, or on a far longer branch than usual. Each taxon is judged against itself in the other
// trees, so an outgroup or a taxon that wanders is not suspect. docs/methods.md has the error
// rates.

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// A taxon in fewer trees has no usual place.
inline constexpr std::size_t kFewestTreesToJudge = 5;

struct SuspectSequence {
  Index tree = 0;
  TaxonId taxon = 0;
  /// Each is its statistic over its limit, so one of them is above 1. Either may be NA.
  double misplacement = kNA;
  double overlength = kNA;
  /// How many times as far from the other taxa as usual it is, for the size of its tree.
  double times_as_far = kNA;
  /// The nearest taxon in its tree, by edges, that is not suspect. There may be none.
  TaxonId beside = kNone;

  bool is_misplaced() const { return misplacement > 1; }
  bool is_overlong() const { return overlength > 1; }
  double severity() const;
};

struct SequenceSearch {
  /// The worst first.
  std::vector<SuspectSequence> suspects;
  /// The numbers of sequences that were judged, and that could not be.
  std::size_t judged = 0;
  std::size_t unjudged = 0;
  bool has_lengths = false;
};

/// Roots and weights are ignored. Lengths are too if they are times, since a clock allows no
/// overlong branch. Time and memory are linear in the number of leaves of all the trees.
SequenceSearch find_suspect_sequences(const TreeSet& trees, const Context& context);

/// The trees without these sequences. One that loses all its leaves is left out.
TreeSet without_sequences(const TreeSet& trees, std::span<const SuspectSequence> gone);

}  // namespace treeatlas
