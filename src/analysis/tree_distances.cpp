#include "treeatlas/analysis/tree_distances.hpp"

#include <algorithm>
#include <utility>

#include "treeatlas/space/drivers.hpp"

namespace treeatlas {
namespace {

/// The distinct values of a list in increasing order, and each entry's place among them.
std::pair<std::vector<Index>, std::vector<Index>> without_repeats(std::span<const Index> list) {
  std::vector<Index> distinct(list.begin(), list.end());
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  std::vector<Index> places;
  for (const Index value : list) {
    places.push_back(
        static_cast<Index>(std::ranges::lower_bound(distinct, value) - distinct.begin()));
  }
  return {std::move(distinct), std::move(places)};
}

std::unique_ptr<Distances> prepare(const MetricChoice& metric, const TreeSet& trees,
                                   const Topologies& distinct, const Context& context) {
  return find_metric(metric.name)
      .prepare(trees.subset(distinct.first_tree), metric.options, context);
}

}  // namespace

Topologies distinct_under(const MetricChoice& metric, const TreeSet& trees,
                          const Context& context) {
  check_trees(trees, find_metric(metric.name), metric.options);
  return distinct_topologies(trees, metric.options.rooted, context);
}

std::unique_ptr<Distances> distances_among(const TreeSet& trees, const MetricChoice& metric,
                                           const Context& context) {
  Topologies distinct = distinct_under(metric, trees, context);
  auto matrix = std::make_shared<DistanceMatrix>(
      all_pairs(*prepare(metric, trees, distinct, context), context));
  return std::make_unique<Reindexed>(std::move(matrix), std::move(distinct.of_tree));
}

Matrix distances_against(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                         const Context& context) {
  const Topologies distinct = distinct_under(metric, trees, context);
  const auto [row_points, row_of] = without_repeats(std::span(distinct.of_tree).first(rows));
  const auto [col_points, col_of] = without_repeats(std::span(distinct.of_tree).subspan(rows));
  Matrix matrix = checked_matrix(row_of.size(), col_of.size());
  const Matrix once =
      cross_pairs(*prepare(metric, trees, distinct, context), row_points, col_points, context);
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t col = 0; col < matrix.cols(); ++col) {
      matrix(row, col) = once(row_of[row], col_of[col]);
    }
  }
  return matrix;
}

}  // namespace treeatlas
