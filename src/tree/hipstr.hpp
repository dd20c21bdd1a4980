#pragma once

// The most credible tree that can be put together from parts of the sampled ones. A fork is a clade
// with its children, and a set of forks defines a conditional clade distribution (CCD) of trees.

#include "tree/clade_counts.hpp"

namespace treeatlas {

struct HipstrOptions {
  /// Take as a fork every two clades that make up a third, even if no tree has the three together.
  /// The result is then the most probable tree of CCD0 (Berling et al. 2025).
  bool pairs_clades = false;
  /// Have every clade of over half the weight, before all else, as MrHIPSTR does.
  bool keeps_majority = false;
  /// Of the sampled forks, which are held in memory. Pairs of clades are not.
  std::size_t most_forks = kMostClades;
};

struct Hipstr {
  /// Without lengths.
  Tree tree;
  Credibility credibility = 0;
  /// False if rare clades or forks were left out for want of memory.
  bool is_exact = true;
  /// In nats, and NA unless exact. With `pairs_clades` it is that of CCD0, in which a tree's
  /// probability goes with the product of its clades' frequencies. Otherwise it is that of CCD1, in
  /// which each clade takes each of its forks as often as it does in the sample (Larget 2013).
  double entropy = 0;
  /// How many forks that distribution has.
  std::size_t forks = 0;
  /// How many clades of over half the weight the tree lacks.
  std::size_t majority_lacked = 0;
};

/// The tree of the highest product of clade frequencies among those whose every fork is in some
/// tree of the stream (Baele et al. 2025). `counts` has its `best` tree, whose forks are always
/// tried, so the result never scores below it unless it must keep the majority.
Hipstr hipstr(const CladeStream& stream, const CladeCounts& counts,
              const HipstrOptions& options = {});

}  // namespace treeatlas
