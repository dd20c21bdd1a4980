#pragma once

// Whether a sample of trees is several samples in one.

#include <cstdint>
#include <string>
#include <vector>

#include "tree/clade_counts.hpp"
#include "tree/survey.hpp"

namespace treeatlas {

struct Modes {
  /// 0 if there are none.
  std::size_t count = 0;
  /// For each tree, its mode from 0 with the heaviest first, or `kNone`.
  std::vector<Index> of_tree;
  /// "runs" or "clusters".
  std::string from;
  /// The evidence, or why none could be sought.
  std::string remark;
};

/// Groups of runs that agree on every clade's frequency, to 0.3 or within chance, if there are
/// several.
Modes modes_of_runs(const CladeStream& stream, const CladeCounts& counts, const Survey& survey);

/// The clusters of a bounded random sample, if they have reasonable support. Each tree goes to the
/// nearest medoid.
Modes modes_of_clusters(const TreeStream& trees, const Survey& survey, bool rooted,
                        std::uint64_t seed, const Context& context);

}  // namespace treeatlas
