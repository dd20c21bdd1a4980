#pragma once

#include "tree/consensus.hpp"

namespace treeatlas {

/// `consensus` for trees whose taxa differ.
Tree partial_consensus(const TreeSet& trees, const ConsensusOptions& options,
                       const Context& context);

/// The `tree` with each branch labelled as in that: by its share of the decisive trees, if any.
Tree with_decisive_shares(const Tree& tree, const TreeSet& trees, bool annotated);

/// Whether a split that has `weight` of the `total` is kept.
bool is_kept(double weight, double total, const ConsensusOptions& options);

}  // namespace treeatlas
