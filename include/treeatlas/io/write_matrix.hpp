#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "treeatlas/base/context.hpp"
#include "treeatlas/io/output_file.hpp"
#include "treeatlas/space/distances.hpp"

namespace treeatlas {

enum class MatrixFormat : std::uint8_t {
  /// TSV, with names in the first row and column.
  kSquare,
  /// TSV with a row for each pair: tree1, tree2, distance.
  kLong,
  /// A count, then a name and its distances on each line. Spaces in names become underscores.
  kPhylip,
  /// NumPy's format: a 2-D array of float64.
  kNpy,
  /// A JSON array of rows.
  kJson,
};

/// Writes stored distances among named trees, so that every number reads back exactly.
void write_matrix(const Distances& distances, std::span<const std::string> names,
                  MatrixFormat format, const TextSink& out, const Context& context = {});

/// The same between two lists of trees. PHYLIP's format cannot hold that.
void write_matrix(const Matrix& distances, std::span<const std::string> row_names,
                  std::span<const std::string> col_names, MatrixFormat format, const TextSink& out,
                  const Context& context = {});

}  // namespace treeatlas
