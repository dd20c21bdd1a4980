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

/// Row i of `out` gets 1 where `begins[j] <= positions[i] < ends[j]`, and 0 elsewhere.
void mark_intervals(std::span<const Index> positions, const Index* begins, const Index* ends,
                    std::size_t width, Overlap* out);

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

}  // namespace treeatlas
