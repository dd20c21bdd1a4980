#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/error.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

struct NamedMatrix {
  std::string file;
  std::vector<std::string> names;
  /// The line of each row, if they have lines.
  std::vector<std::size_t> lines;
  Matrix distances;

  Location origin(std::size_t row) const { return {file, lines.empty() ? 0 : lines[row]}; }
};

/// A matrix in the caller's memory, which a `Context` may hold: row by row, or condensed if `rows`
/// is 0. It may have no names.
struct MatrixView {
  std::span<const double> values;
  std::size_t rows = 0;
  std::vector<std::string> names;
};

/// What the cells of a matrix are.
enum class MatrixValues : std::uint8_t {
  kDistances,
  /// Percentages or proportions, each of which becomes the share that differs.
  kIdentities,
  /// Distances, but a text whose values look like identities is refused.
  kUnstated,
};

/// Reads a square, triangular or long table, PHYLIP or npy, compressed or not; "-" is standard
/// input. The result has passed `check_distances`. See docs/input.md for the rules.
NamedMatrix read_matrix(const std::string& path, const Context& context = default_context(),
                        MatrixValues values = MatrixValues::kDistances);

/// Mirrors a lone triangle, evens out rounding, and numbers the rows if they have no names. Throws
/// `InputError` unless the matrix is then square and symmetric, with 0 on the diagonal and nothing
/// negative or infinite. It may hold NA.
void check_distances(NamedMatrix& matrix);

/// The square matrix of distances in the order of R's `dist` and SciPy's `pdist`. Throws
/// `InputError` if no number of points has so many pairs.
Matrix from_condensed(std::span<const double> condensed, const std::string& file);

}  // namespace treeatlas
