#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "io/output_file.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

enum class MatrixFormat : std::uint8_t {
  /// TSV, with names in the first row and column.
  kSquare,
  /// TSV with a row for each pair: tree1, tree2, distance.
  kLong,
  /// A count, then a name and its distances on each line. Names have ten bytes and none of
  /// the marks that PHYLIP forbids; if they must be cut or would clash, they start with their row.
  kPhylip,
  /// NumPy's format: a 2-D array of float64.
  kNpy,
  /// The same as `kPhylip` with whole names, in which only spaces become underscores.
  kRelaxedPhylip,
  /// A JSON array of rows.
  kJson,
};

/// A matrix that is read once, from the top, and need not all be in memory.
class MatrixRows {
 public:
  MatrixRows() = default;
  MatrixRows(const MatrixRows&) = delete;
  MatrixRows& operator=(const MatrixRows&) = delete;
  virtual ~MatrixRows() = default;

  /// Makes ready some rows from `first` on, and returns their end, which is the next `first`.
  virtual std::size_t load(std::size_t first) = 0;
  /// Fills `out` with whole rows that are ready. Thread-safe.
  virtual void copy(std::size_t first, std::span<double> out) const = 0;
};

struct MatrixNames {
  std::span<const std::string> rows;
  std::span<const std::string> cols;
  /// The rows and columns are the same trees. PHYLIP's format holds nothing else.
  bool is_symmetric = false;
};

/// Writes distances so that every number reads back exactly. Any one of the threads may call `out`.
void write_matrix(MatrixRows& distances, const MatrixNames& names, MatrixFormat format,
                  const TextSink& out, const Context& context = default_context());

/// The same from memory, between two lists of trees.
void write_matrix(const Matrix& distances, std::span<const std::string> row_names,
                  std::span<const std::string> col_names, MatrixFormat format, const TextSink& out,
                  const Context& context = default_context());

}  // namespace treeatlas
