#pragma once

// Kernels over the rows of a distance matrix. They need no alignment or padding.

#include <array>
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

/// Four rows meet a panel, which has `kPanel` values for each of their columns, and give as many
/// sums for each row. Each value is then read once for several sums.
inline constexpr std::size_t kPanel = 8;
using FourRows = std::array<const double*, 4>;
using PanelSums = std::array<std::array<double, kPanel>, 4>;

/// The sums of the rows' squares under each of the panel's weightings.
PanelSums weighted_sums_of_squares(const FourRows& rows, std::span<const double> weights);

struct GroupSums {
  PanelSums values;
  PanelSums squares;
};
/// For each of the panel's labellings, the sums over the columns that have the label of the row,
/// whose own `kPanel` labels are at `own`.
GroupSums sum_within_groups(const FourRows& rows, const FourRows& own,
                            std::span<const double> labels);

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
