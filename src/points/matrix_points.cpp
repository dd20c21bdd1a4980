#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "points/measure.hpp"
#include "stats/undefined.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

Roster roster_of(const NamedMatrix& matrix) {
  Roster rows({{.file = matrix.file, .file_name = matrix.file, .name = matrix.file}});
  for (std::size_t row = 0; row < matrix.names.size(); ++row)
    rows.add({.name = matrix.names[row], .line = matrix.origin(row).line});
  return rows;
}

Topologies distinct_rows(const Matrix& distances) {
  const auto agree = [](double a, double b) {
    // The same tree twice may still be rounded differently.
    constexpr double kRounding = 1e-9;
    return std::isnan(a) == std::isnan(b) && !(std::abs(a - b) > kRounding * a);
  };
  Topologies distinct;
  for (Index row = 0; row < distances.rows(); ++row) {
    const auto copy = std::ranges::find_if(distinct.first_tree, [&](Index other) {
      return distances(row, other) == 0 &&
             std::ranges::equal(distances.row(row), distances.row(other), agree);
    });
    distinct.of_tree.push_back(static_cast<Index>(copy - distinct.first_tree.begin()));
    if (copy == distinct.first_tree.end()) distinct.first_tree.push_back(row);
  }
  return distinct;
}

/// Neighbours are ranked in single precision.
void require_usual_scale(const NamedMatrix& matrix) {
  constexpr double kLimit = 1e30;
  double largest = 0;
  for (const double value : matrix.distances.values()) largest = value > largest ? value : largest;
  if (largest == 0 || (largest >= 1 / kLimit && largest <= kLimit)) return;
  throw InputError({matrix.file},
                   fmt::format("the largest distance is {:.3g}, outside {:g} to {:g}; rescale "
                               "them, and write NA for any that is unknown",
                               largest, 1 / kLimit, kLimit));
}

}  // namespace

Points points_of(NamedMatrix matrix, const Context& context) {
  require_usual_scale(matrix);
  Points points{.roster = std::make_shared<const Roster>(roster_of(matrix)),
                .distinct = distinct_rows(matrix.distances)};
  matrix.distances.keep_points(points.distinct.first_tree);
  if (const Index apart = first_incomparable(matrix.distances); apart != kNone) {
    const Index row = points.distinct.first_tree[apart];
    throw InputError(
        matrix.origin(row),
        fmt::format(
            "the distances of {} to most others are NA; fill them in, or delete its row and column",
            excerpt(matrix.names[row])));
  }
  points.estimated_pairs = estimate_undefined(matrix.distances);
  if (points.estimated_pairs > 0) {
    context.warn(points.caveats.emplace_back(fmt::format(
        "for {} at NA, the distance is an estimate: the two rows' mean distance to the rest",
        counted(points.estimated_pairs, "pair"))));
  }
  points.sample = all_indices(points.size());
  points.counts = weighed_counts(*points.roster, points.distinct.of_tree);
  points.shares = shares_of_points(*points.roster, points.distinct);
  points.distances = std::move(matrix.distances);
  return points;
}

}  // namespace treeatlas
