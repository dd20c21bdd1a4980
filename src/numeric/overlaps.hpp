#pragma once

// Kernels over rows that hold one value for each of some sets of leaves. All rows are aligned,
// and `width` is a whole number of vectors of `Cost`.

#include <cstddef>
#include <cstdint>
#include <span>

#include "numeric/assignment.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// The number of leaves that two sets have in common.
using Overlap = std::uint16_t;

/// Row `out` becomes the sum of the rows `parts` of `table`.
void sum_rows(const Overlap* table, std::span<const Index> parts, std::size_t width, Overlap* out);

/// The costs of pairing one set with each of the others, if the two are disjoint or nested.
struct CompatibleCosts {
  const Cost* if_disjoint;
  const Cost* if_nested;
};

/// For a set of `size` leaves, with these `overlaps` with sets of these `sizes`, copies the cost
/// that applies to `out`. Lists the sets that it conflicts with, and returns their number.
std::size_t choose_costs(const Overlap* overlaps, Index size, const Index* sizes,
                         CompatibleCosts costs, std::size_t width, Cost* out, Index* conflicts);

/// Turns the first `columns` of the `rows` into the rows of `out`, which are `stride` apart. The
/// list of rows is read to its padded end, and `out` has room for a padded number of rows.
void transpose(std::span<const Cost* const> rows, std::size_t columns, Cost* out,
               std::size_t stride);

}  // namespace treeatlas
