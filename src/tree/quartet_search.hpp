#pragma once

// Improves a binary tree by pruning subtrees and grafting them elsewhere. Carrying a subtree X past
// a node whose other directions are A, B and C changes only the quartets with a taxon in each of
// those four. So the gain of a move is a sum along its path, and moves whose paths share no node
// can all be made at once.

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <optional>
#include <vector>

#include "tree/fingerprint.hpp"
#include "tree/gene_quartets.hpp"

namespace treeatlas {

/// Remembers its counts, so that a tree like an earlier one costs little.
class QuartetSearch {
 public:
  /// The `genes` and the `context` must outlive it.
  QuartetSearch(const GeneQuartets& genes, const Context& context)
      : genes_(&genes), context_(&context) {}

  struct Peak {
    Tree tree;
    /// The branches that can be exchanged for a rival at no loss.
    std::size_t tied_branches = 0;
  };

  struct Moves {
    /// A subtree is carried on for as long as each step gains, and past up to so many other nodes.
    std::size_t detours = 0;
    /// In increasing order. Only the subtrees that have none of these taxa move.
    std::vector<TaxonId> fixed;
  };

  /// Climbs from an unrooted binary `tree` on the genes' taxa, until no move gains.
  Peak climb(Tree tree, const Moves& moves);

  /// The counts made so far, times the blocks of nodes in each: a measure of time that is the same
  /// on every machine.
  double work() const { return work_; }

 private:
  class Round;

  const GeneQuartets* genes_;
  const Context* context_;
  /// For four groups in the order of their fingerprints: the first with the second, the third and
  /// the fourth. They are NA until they are counted.
  boost::unordered_flat_map<Fingerprint, QuartetCounts, Fingerprint::Hash> known_;
  double work_ = 0;
};

}  // namespace treeatlas
