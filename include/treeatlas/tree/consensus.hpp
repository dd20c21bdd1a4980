#pragma once

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct ConsensusOptions {
  /// A split is kept if more than this share of the trees' weight has it, or all of it does.
  /// From 0.5 (majority rule) to 1 (strict).
  double threshold = 0.5;
  bool rooted = false;
};

/// The consensus of trees on the same taxa (Margush & McMorris 1981), without branch lengths.
/// Each internal node is labelled with its split's share of the weight.
Tree consensus(const TreeSet& trees, const ConsensusOptions& options = {},
               const Context& context = {});

}  // namespace treeatlas
