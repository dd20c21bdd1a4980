#pragma once

// What a distance is made of, and whether it is large.

#include <cstddef>
#include <cstdint>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/base/table.hpp"

namespace treeatlas {

/// For exactly two trees, a row for each pair of splits: split1, split2, score, distance.
Table matching_table(const TreeSet& trees, const MetricChoice& metric);

/// Each of the first `rows` trees against each of the others, and against `replicates` copies of
/// that one with its leaves' names shuffled: tree1, tree2, distance, random_mean, random_sd,
/// percentile (of the distance among those, ties counting half) and p_value (the chance of one at
/// least as small).
Table relabelling_table(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                        std::size_t replicates, std::uint64_t seed,
                        const Context& context = default_context());

}  // namespace treeatlas
