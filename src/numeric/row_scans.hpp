#pragma once

// Kernels over the rows of a distance matrix. They need no alignment or padding.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace treeatlas {

/// The sum of `row[i]^2 * weights[i]`.
double weighted_sum_of_squares(std::span<const double> row, const double* weights);

/// A row, and the two limits to which its values are cut.
struct CappedRow {
  const double* values;
  double near;
  double far;
};

/// For each of the `rows` in turn, adds its `count` values from `first` on to `near_sums` when cut
/// to one limit, and to `far_sums` when cut to the other.
void add_capped(std::span<const CappedRow> rows, std::size_t first, std::size_t count,
                double* near_sums, double* far_sums);

/// The least `row[i] - others[i]`.
double least_difference(std::span<const double> row, const double* others);

/// Sets `places` to each i, in order, for which `row[i] - others[i]` is at most the `limit`.
void find_differences_at_most(std::span<const double> row, const double* others, double limit,
                              std::vector<std::uint32_t>& places);

/// Two clusters of sizes `a` and `b` that are merged.
struct MergedPair {
  double a;
  double b;
  double between;
};
/// Turns the distances `to_b` into those to the union, by the update of Lance and Williams (1967)
/// for Ward's method. Where the others' `sizes` are given as 0, it is that for average linkage.
void merge_rows(MergedPair pair, const double* to_a, std::span<double> to_b, const double* sizes);

/// A step of Prim's method: lowers each gap to the `row`, and where it does sets `via` to `from`.
/// A gap of NaN stays so. Returns the place of the first least gap; some gap must be finite.
std::size_t lower_gaps(std::span<const double> row, double from, double* gaps, double* via);

/// How many of `values` are at most `limit`.
std::size_t count_at_most(std::span<const float> values, float limit);

/// Four rows meet a panel, which has `kPanel` values for each of their columns, and give as many
/// sums for each row. Each value is then read once for several sums.
inline constexpr std::size_t kPanel = 8;
using FourRows = std::array<const double*, 4>;
using PanelSums = std::array<std::array<double, kPanel>, 4>;

/// The sums of the rows' squares under each of the panel's weightings.
PanelSums weighted_sums_of_squares(const FourRows& rows, std::span<const double> weights);

/// Multiplies `in` by rows `first` to `first + 3` of a symmetric matrix, left of column `first`,
/// and by their mirror image, and adds both to `out`. The matrix's entries are `(value + shift)^2`.
void add_mirrored_products(const FourRows& rows, std::size_t first, double shift, const double* in,
                           double* out);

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
