#pragma once

#include "tree/clade_counts.hpp"

namespace treeatlas {

struct Hipstr {
  /// Without lengths.
  Tree tree;
  Credibility credibility = 0;
  /// False if rare clades or forks were left out for want of memory.
  bool is_exact = true;
};

/// The tree of the highest product of clade frequencies among those whose every fork (a clade with
/// its children) is in some tree of the stream (Baele et al. 2025). `counts` has its `best` tree,
/// whose forks are always among the `most_forks` tried, so the result never scores below it.
Hipstr hipstr(const CladeStream& stream, const CladeCounts& counts,
              std::size_t most_forks = kMostClades);

}  // namespace treeatlas
