#include "treeatlas/points/points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "points/sample_plan.hpp"
#include "treeatlas/points/measured.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "stats/undefined.hpp"

namespace treeatlas {
namespace {

TreeSet stand_ins(const NamedMatrix& matrix) {
  const auto taxa = std::make_shared<Taxa>();
  const Tree leaf({{.taxon = taxa->intern("row")}}, true);
  TreeSet trees(taxa, {{.file = matrix.file, .file_name = matrix.file, .name = matrix.file}});
  for (std::size_t row = 0; row < matrix.names.size(); ++row)
    trees.add(leaf,
              {.name = matrix.names[row], .line = matrix.origin(row).line, .position = row + 1});
  return trees;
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

std::vector<std::size_t> Points::counts() const { return weighed_counts(trees, distinct.of_tree); }

Points points_of(const TreeSet& trees, const MetricChoice& metric, const Context& context) {
  const MetricChoice settled = settled_for_analysis(metric, trees);
  Topologies distinct = distinct_under(settled, trees, context);
  TreeSet own = trees.subset(distinct.first_tree);
  require_affordable(workload_of(own, settled, context), context);
  const Measured measured(std::move(own), metric, context);
  return {trees, measured.metric(), std::move(distinct), measured.shared_distances(),
          measured.caveats()};
}

Points points_of(NamedMatrix matrix, const Context& context) {
  require_usual_scale(matrix);
  Points points{.trees = stand_ins(matrix), .distinct = distinct_rows(matrix.distances)};
  matrix.distances.keep_points(points.distinct.first_tree);
  if (const Index apart = first_incomparable(matrix.distances); apart != kNone) {
    const Index row = points.distinct.first_tree[apart];
    throw InputError(
        matrix.origin(row),
        fmt::format(
            "the distances of {} to most others are NA; fill them in, or delete its row and column",
            excerpt(matrix.names[row])));
  }
  if (const std::size_t estimated = estimate_undefined(matrix.distances); estimated > 0) {
    context.warn(points.caveats.emplace_back(fmt::format(
        "for {} at NA, the distance is an estimate: the two rows' mean distance to the rest",
        counted(estimated, "pair"))));
  }
  points.distances = std::make_shared<const Matrix>(std::move(matrix.distances));
  return points;
}

}  // namespace treeatlas
