#pragma once

// A matrix of distances between trees as a file: of any size, resumable, and by several processes.

#include <optional>
#include <string>
#include <vector>

#include "io/tile_store.hpp"
#include "treeatlas/analysis/tree_distances.hpp"

namespace treeatlas {

/// The distinct trees' distances, ready to be worked out.
struct PreparedPairs {
  TiledPairs pairs;
  /// For each row and column of the whole matrix, its position on that side of the tiling.
  std::vector<Index> row_of;
  std::vector<Index> col_of;
};

/// Each of the first `rows` trees against each of the others; all pairs if there are no others.
/// The metric is settled.
PreparedPairs prepare_pairs(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                            const Context& context = default_context());

struct DistanceOutput {
  MatrixFormat format = MatrixFormat::kSquare;
  /// The text around the matrix.
  std::string before;
  std::string after;
  /// As in `StoreOptions`.
  std::optional<double> checkpoint_after = kUsualCheckpointSeconds;
  /// If not null, this process leads it, and the others call `help_with_tiles`.
  Team* team = nullptr;
};

/// Writes that matrix and commits the file. The bytes do not depend on the memory budget, the team,
/// or on whether an earlier run was resumed.
void write_distances(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                     const DistanceOutput& output, OutputFile& file,
                     const Context& context = default_context());

}  // namespace treeatlas
