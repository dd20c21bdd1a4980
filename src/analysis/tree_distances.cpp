#include "treeatlas/analysis/tree_distances.hpp"

#include <algorithm>
#include <cmath>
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
      .prepare(trees.subset(distinct.first_tree), settled(metric).options, context);
}

void warn_of_undefined(std::span<const double> distances, const Context& context) {
  if (std::ranges::any_of(distances, [](double value) { return std::isnan(value); })) {
    context.warn("some pairs of trees share too few taxa to be compared; their distance is NA");
  }
}

}  // namespace

MetricChoice settled(const MetricChoice& choice) {
  const Metric& metric = find_metric(choice.name);
  return {std::string(metric.name), metric.settle(choice.options)};
}

Topologies distinct_under(const MetricChoice& choice, const TreeSet& trees,
                          const Context& context) {
  const Metric& metric = find_metric(choice.name);
  const MetricOptions options = metric.settle(choice.options);
  check_trees(trees, metric, options);
  if (metric.uses_lengths(options)) return {all_indices(trees.size()), all_indices(trees.size())};
  Topologies topologies = distinct_topologies(trees, options.rooted, context);
  if (trees.all_have_same_taxa()) return topologies;

  // Two copies of a tree that is too small to compare are at NA, and not at 0.
  for (Index tree = 0; tree < trees.size(); ++tree) {
    if (trees[tree].leaf_count() >= fewest_shared_taxa(options.rooted, false)) continue;
    if (topologies.first_tree[topologies.of_tree[tree]] == tree) continue;
    topologies.of_tree[tree] = static_cast<Index>(topologies.first_tree.size());
    topologies.first_tree.push_back(tree);
  }
  return topologies;
}

std::unique_ptr<Distances> distances_among(const TreeSet& trees, const MetricChoice& metric,
                                           const Context& context) {
  Topologies distinct = distinct_under(metric, trees, context);
  auto matrix = std::make_shared<DistanceMatrix>(
      all_pairs(*prepare(metric, trees, distinct, context), context));
  if (metric.options.shared_taxa) warn_of_undefined(matrix->condensed(), context);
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
  warn_of_undefined(once.values(), context);
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t col = 0; col < matrix.cols(); ++col) {
      matrix(row, col) = once(row_of[row], col_of[col]);
    }
  }
  return matrix;
}

}  // namespace treeatlas
