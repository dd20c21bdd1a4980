#pragma once

// A matrix of distances between trees as a file: of any size, resumable, and by several processes.

#include <optional>
#include <string>

#include "io/tile_store.hpp"
#include "points/prepared_pairs.hpp"

namespace treeatlas {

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

/// Writes the matrix of `prepare_pairs` and commits the file. The bytes do not depend on the memory
/// budget, the team, or on whether an earlier run was resumed.
void write_distances(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                     const DistanceOutput& output, OutputFile& file, const Context& context);

}  // namespace treeatlas
