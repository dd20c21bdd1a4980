#pragma once

// Simulate mutations on a tree, rebuild it by UPGMA, and compare.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "genealogy/clock.hpp"
#include "treeatlas/base/context.hpp"

namespace treeatlas {

struct Replicates {
  std::size_t count = 0;
  std::uint64_t seed = kDefaultSeed;
};

/// How many genealogies of the coalescent were rebuilt with 0, 1... `leaves - 2` wrong clades. The
/// symmetric difference is twice that number.
std::vector<std::size_t> count_wrong_clades(std::size_t leaves, double mu,
                                            const Replicates& replicates,
                                            const Context& context = default_context());

struct ClockBootstrap {
  /// For each merge, the share of replicates that lack its clade.
  std::vector<double> chance_wrong;
  /// The chances of an unevenness and of a misfit as large as those observed.
  double p_unevenness = kNA;
  double p_misfit = kNA;
};

/// A parametric bootstrap, with a `tree` from `upgma` as the truth. If `mu` is NA, each replicate
/// draws its own from what the `observed` fit allows.
ClockBootstrap bootstrap_clock(const History& tree, const ClockFit& observed, double mu,
                               const Replicates& replicates,
                               const Context& context = default_context());

}  // namespace treeatlas
