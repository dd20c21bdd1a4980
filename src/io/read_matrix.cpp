#include "treeatlas/io/read_matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "io/limits.hpp"
#include "io/matrix_formats.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// Calls `visit(row, col)` below the diagonal, in blocks, so that the mirrored cells are in cache.
template <typename Visit>
void for_each_lower_cell(std::size_t size, const Visit& visit) {
  constexpr std::size_t kBlock = 32;
  for (std::size_t top = 0; top < size; top += kBlock) {
    for (std::size_t left = 0; left <= top; left += kBlock) {
      for (std::size_t row = top; row < std::min(size, top + kBlock); ++row) {
        for (std::size_t col = left; col < std::min(row, left + kBlock); ++col) visit(row, col);
      }
    }
  }
}

std::string text_of(double value) { return std::isnan(value) ? "NA" : fmt::format("{}", value); }

void mirror_lone_triangle(Matrix& distances) {
  bool has_lower = false;
  bool has_upper = false;
  const auto is_known = [](double value) { return !std::isnan(value); };
  for (std::size_t i = 0; i < distances.rows() && !(has_lower && has_upper); ++i) {
    has_lower = has_lower || std::ranges::any_of(distances.row(i).first(i), is_known);
    has_upper = has_upper || std::ranges::any_of(distances.row(i).subspan(i + 1), is_known);
  }
  if (has_lower == has_upper) return;
  for_each_lower_cell(distances.rows(), [&](std::size_t i, std::size_t j) {
    distances(i, j) = distances(j, i) = std::fmax(distances(i, j), distances(j, i));
  });
}

/// Whether there is nothing to refuse or to mend, which one pass can tell.
bool is_flawless(const Matrix& distances) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  for (std::size_t i = 0; i < distances.rows(); ++i) {
    if (distances(i, i) != 0 || std::signbit(distances(i, i))) return false;
  }
  bool is_sound = true;
  for_each_lower_cell(distances.rows(), [&](std::size_t i, std::size_t j) {
    const double lower = distances(i, j);
    if (!(lower == distances(j, i) && lower >= 0 && lower <= kLargest)) is_sound = false;
  });
  return is_sound;
}

NamedMatrix copy_of(const MatrixView& view, const std::string& name) {
  const std::span<const double> values = view.values;
  NamedMatrix matrix{name,
                     view.names,
                     {},
                     view.rows == 0 ? from_condensed(values, name)
                                    : Matrix(view.rows, values.size() / view.rows,
                                             {values.begin(), values.end()})};
  if (!view.names.empty() && view.names.size() != matrix.distances.rows()) {
    throw InputError({name}, fmt::format("the matrix has {} but {}; give a name for each",
                                         counted(matrix.distances.rows(), "row"),
                                         counted(view.names.size(), "name")));
  }
  return matrix;
}

}  // namespace

Matrix blank_matrix(std::size_t size) {
  require_memory(static_cast<double>(size) * static_cast<double>(size) * sizeof(double),
                 fmt::format("a matrix of {} rows", size), "give a smaller one");
  return {size, size, kNA};
}

Matrix from_condensed(std::span<const double> condensed, const std::string& file) {
  const auto size =
      static_cast<std::size_t>(std::ceil(std::sqrt(2 * static_cast<double>(condensed.size() + 1))));
  const std::size_t points = size * (size - 1) / 2 == condensed.size() ? size : size - 1;
  if (points * (points - 1) / 2 != condensed.size()) {
    throw InputError({file}, fmt::format("{} values are not the pairs of any number of trees; give "
                                         "a square matrix, or what SciPy's pdist returns",
                                         condensed.size()));
  }
  Matrix distances = blank_matrix(points);
  for (std::size_t row = 0; row < points; ++row) {
    std::ranges::copy(condensed.first(points - 1 - row),
                      distances.row(row).subspan(row + 1).begin());
    condensed = condensed.subspan(points - 1 - row);
  }
  return distances;
}

void check_distances(NamedMatrix& matrix) {
  // Single precision is the least that programs write.
  constexpr double kRounding = 1e-6;
  Matrix& distances = matrix.distances;
  if (distances.rows() != distances.cols() || distances.rows() == 0) {
    throw InputError(
        {matrix.file},
        fmt::format("the matrix has {} and {}; distances need a square one",
                    counted(distances.rows(), "row"), counted(distances.cols(), "column")));
  }
  while (matrix.names.size() < distances.rows())
    matrix.names.push_back(std::to_string(matrix.names.size() + 1));
  if (is_flawless(distances)) return;
  mirror_lone_triangle(distances);
  const auto cell = [&](std::size_t i, std::size_t j) {
    return fmt::format("the distance from {} to {} is {}", excerpt(matrix.names[i]),
                       i == j ? "itself" : excerpt(matrix.names[j]), text_of(distances(i, j)));
  };
  double largest = 0;
  for (const double value : distances.values()) largest = value > largest ? value : largest;
  const double noise = std::isinf(largest) ? 0 : kRounding * largest;
  for (std::size_t i = 0; i < distances.rows(); ++i) {
    const std::span<const double> row = distances.row(i);
    const auto bad = std::ranges::find_if(
        row, [&](double d) { return d < -noise * kRounding || std::isinf(d); });
    if (bad != row.end()) {
      throw InputError(matrix.origin(i), cell(i, static_cast<std::size_t>(bad - row.begin())) +
                                             "; distances are finite and not negative");
    }
    if (row[i] > noise)
      throw InputError(matrix.origin(i),
                       cell(i, i) + ", not 0; give distances, and not similarities");
    distances(i, i) = 0;
  }
  for_each_lower_cell(distances.rows(), [&](std::size_t i, std::size_t j) {
    const double lower = distances(i, j);
    const double upper = distances(j, i);
    if (std::isnan(lower) != std::isnan(upper) || std::abs(lower - upper) > noise) {
      throw InputError(matrix.origin(i),
                       fmt::format("the matrix is not symmetric: {}, but {}; make them equal, or "
                                   "give one triangle only",
                                   cell(i, j), cell(j, i)));
    }
    if (lower != upper || lower < 0)
      distances(i, j) = distances(j, i) = std::max(std::midpoint(lower, upper), 0.0);
  });
}

void make_distances(NamedMatrix& matrix, MatrixValues values) {
  const bool is_square =
      matrix.distances.rows() > 0 && matrix.distances.rows() == matrix.distances.cols();
  if (is_square && values == MatrixValues::kUnstated) refuse_likely_identities(matrix);
  if (is_square && values == MatrixValues::kIdentities) turn_identities_to_distances(matrix);
  check_distances(matrix);
}

NamedMatrix read_matrix(const std::string& path, const Context& context, MatrixValues values) {
  NamedMatrix matrix;
  if (const auto* const view = context.find_held<MatrixView>(path)) {
    matrix = copy_of(*view, path);
    // R's `dist` and SciPy's `pdist` hold distances.
    if (view->rows == 0 && values == MatrixValues::kUnstated) values = MatrixValues::kDistances;
  } else {
    TextSource source(path, context, TextSource::Content::kTextOrNpy);
    matrix = read_matrix_cells(source, context, values);
  }
  make_distances(matrix, values);
  return matrix;
}

NamedMatrix read_matrix_cells(TextSource& source, const Context& context, MatrixValues& values) {
  if (values == MatrixValues::kUnstated && (source.is_npy() || is_mega(source)))
    values = MatrixValues::kDistances;
  NamedMatrix matrix = source.is_npy()   ? read_npy(source)
                       : is_mega(source) ? read_mega(source)
                                         : read_matrix_text(source, context);
  matrix.file = source.name();
  for (std::size_t row = 0; row < matrix.names.size(); ++row) {
    if (const auto fault = fault_in_name(matrix.names[row]))
      throw InputError(matrix.origin(row), "this row " + *fault);
  }
  return matrix;
}

}  // namespace treeatlas
