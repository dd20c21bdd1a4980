#pragma once

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

class CladeStream;
struct CladeCounts;

struct ConsensusOptions {
  /// A split is kept if more than this share of the trees' weight has it, or all of it does.
  /// From 0.5 (majority rule) to 1 (strict).
  double threshold = 0.5;
  bool rooted = false;
  /// If the taxa differ, give each edge the annotations `posterior` and `decisive`: its share, and
  /// the number of trees that it is a share of.
  bool annotated = false;
};

/// A share of trees as a node's label.
std::string support_label(double share);

/// Where the trees' taxa differ, the consensus has at most this many, the commonest.
inline constexpr std::size_t kMostTaxaInPartialConsensus = 2000;

/// The consensus (Margush & McMorris 1981), without branch lengths. Each internal node is labelled
/// with its split's share of the weight.
///
/// If the trees' taxa differ, the share is among the trees that are decisive for the branch (see
/// branch_votes.hpp), and a branch that has none goes. Every branch of the result passes the
/// threshold, but the search for them is a heuristic and may miss some.
Tree consensus(const TreeSet& trees, const ConsensusOptions& options = {},
               const Context& context = default_context());

/// The same from the `counts` of a `stream`. A `threshold` below 0.5 gives the greedy consensus:
/// from the commonest down, each split above it is taken if it fits with those before.
Tree consensus(const CladeStream& stream, const CladeCounts& counts, double threshold);

}  // namespace treeatlas
