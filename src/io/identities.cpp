// Matrices of identities, which aligners write in the same layouts as distances.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/matrix_formats.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr double kWholePercent = 100;

/// Of the known values off the diagonal.
struct OffDiagonal {
  double largest = 0;
  double mean = 0;
  std::size_t row_of_largest = 0;
  std::size_t col_of_largest = 0;
};

OffDiagonal off_diagonal_of(const Matrix& values) {
  OffDiagonal found;
  double known = 0;
  double sum = 0;
  for (std::size_t i = 0; i < values.rows(); ++i) {
    for (std::size_t j = 0; j < values.cols(); ++j) {
      if (i == j || std::isnan(values(i, j))) continue;
      ++known;
      sum += values(i, j);
      if (values(i, j) > found.largest) found = {values(i, j), 0, i, j};
    }
  }
  found.mean = sum / std::max(known, 1.0);
  return found;
}

/// Whether the largest value is well above the way round by some third row. No distance is, but
/// the identity of two close relatives among distant ones is.
bool has_shortcut(const Matrix& values, const OffDiagonal& found) {
  constexpr double kWellBelow = 0.9;
  const auto between = [&](std::size_t i, std::size_t j) {
    return std::fmax(values(i, j), values(j, i));
  };
  for (std::size_t k = 0; k < values.rows(); ++k) {
    if (between(found.row_of_largest, k) + between(k, found.col_of_largest) <
        kWellBelow * found.largest)
      return true;
  }
  return false;
}

bool diagonal_is(const Matrix& values, double value) {
  for (std::size_t i = 0; i < values.rows(); ++i) {
    if (std::isnan(value) ? !std::isnan(values(i, i)) : values(i, i) != value) return false;
  }
  return true;
}

}  // namespace

void refuse_likely_identities(const NamedMatrix& matrix) {
  // Distances between languages or gene sets often average over a half, so proportions must be
  // nearer to 1 than percentages to 100 before they are doubted.
  constexpr double kHighLargest = 0.8;
  constexpr double kHighMeanPercent = 50;
  constexpr double kHighMeanShare = 0.7;
  const Matrix& values = matrix.distances;
  for (const double whole : {1.0, kWholePercent}) {
    if (!diagonal_is(values, whole)) continue;
    throw InputError(matrix.origin(0),
                     fmt::format("the diagonal is {}, not 0; give distances, or add --values "
                                 "identities if that is what these are",
                                 whole));
  }
  if (!diagonal_is(values, kNA)) return;
  const OffDiagonal found = off_diagonal_of(values);
  const double whole = found.largest > 1 ? kWholePercent : 1;
  if (found.largest > whole || found.largest < kHighLargest * whole) return;
  if (found.mean < (whole > 1 ? kHighMeanPercent : kHighMeanShare) && !has_shortcut(values, found))
    return;
  throw InputError({matrix.file},
                   fmt::format("the values reach {} and there is no diagonal, so they may be "
                               "identities out of {} and not distances; add --values identities "
                               "or --values distances",
                               found.largest, whole));
}

void turn_identities_to_distances(NamedMatrix& matrix) {
  Matrix& values = matrix.distances;
  const bool in_percent =
      std::ranges::any_of(values.values(), [](double value) { return value > 1; });
  const double whole = in_percent ? kWholePercent : 1;
  for (std::size_t i = 0; i < values.rows(); ++i) {
    for (std::size_t j = 0; j < values.cols(); ++j) {
      double& value = values(i, j);
      if (value < 0 || value > whole || (i == j && value < whole)) {
        throw InputError(matrix.origin(i),
                         fmt::format("{} in column {} is no identity, which is from 0 to {} and "
                                     "that on the diagonal; correct it, or give --values distances",
                                     value, j + 1, whole));
      }
      value = (whole - value) / whole;
    }
  }
}

}  // namespace treeatlas
