#pragma once

#include "treeatlas/analysis/input.hpp"

namespace treeatlas {

/// MCMC runs, cut where their burn-in ends. Both parts have the same taxa and runs.
struct Chains {
  /// What `load_trees` gives.
  TreeSet kept;
  /// What it drops, thinned in step with the rest. There may be none.
  TreeSet burnin;
};

Chains load_chains(const TreeInput& input, const Context& context = default_context());

}  // namespace treeatlas
