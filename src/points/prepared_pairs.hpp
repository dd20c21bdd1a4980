#pragma once

// The one route from trees to a matrix of their distances, whether it goes to memory or to a file.
// Trees that the metric cannot tell apart are compared only once.

#include <span>
#include <string_view>
#include <vector>

#include "space/shared_tiles.hpp"
#include "treeatlas/analysis/tree_distances.hpp"

namespace treeatlas {

inline constexpr std::string_view kUndefinedPairs =
    "some pairs of trees share too few taxa to be compared; their distance is NA";

/// The distinct trees' distances, ready to be worked out.
struct PreparedPairs {
  TiledPairs pairs;
  /// For each row and column of the whole matrix, its position on that side of the tiling.
  std::vector<Index> row_of;
  std::vector<Index> col_of;
};

/// Each of the first `rows` trees against each of the others; all pairs if there are no others.
/// The metric has been through `settled`.
PreparedPairs prepare_pairs(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                            const Context& context);

/// `distances_against` into the caller's memory, row by row.
void distances_against(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                       std::span<double> out, const Context& context);

}  // namespace treeatlas
