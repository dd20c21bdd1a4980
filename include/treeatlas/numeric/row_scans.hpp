#pragma once

// Kernels over the rows of a distance matrix. They need no alignment or padding.

#include <cstddef>
#include <span>

namespace treeatlas {

/// The sum of `(row[i] + shift)^2 * weights[i]`.
double weighted_sum_of_squares(std::span<const double> row, const double* weights,
                               double shift = 0);

/// Adds `min(row[i], near)` to `near_sums[i]` and `min(row[i], far)` to `far_sums[i]`.
void add_capped(std::span<const double> row, double near, double far, double* near_sums,
                double* far_sums);

/// The least `row[i] - others[i]`.
double least_difference(std::span<const double> row, const double* others);

/// How many of `values` are at most `limit`.
std::size_t count_at_most(std::span<const float> values, float limit);

/// How many labellings of the points `sum_within_groups` takes at once.
inline constexpr std::size_t kLabellings = 32;

/// `labels` has `kLabellings` values for each point of the `row`. For each labelling, sums the
/// row's values, and their squares, over the points with the same label as `point`.
void sum_within_groups(std::span<const double> row, std::size_t point, const double* labels,
                       double* sums, double* squares);

/// Sums over mapped distances e and original distances d.
struct MappedSums {
  double e = 0;
  double ee = 0;
  double ed = 0;
};

/// Adds `(axis[i] - origin)^2` to `squares[i]`, and rounds its root, e, into `rounded[i]`.
MappedSums add_axis(std::span<const double> axis, double origin, const double* original,
                    double* squares, float* rounded);

}  // namespace treeatlas
