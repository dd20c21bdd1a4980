#include "points/prepared_pairs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/digest.hpp"
#include "space/drivers.hpp"
#include "treeatlas/base/text.hpp"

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

std::string spelled_out(const MetricChoice& metric) {
  // These fail to compile when an option is added, which must then be spelled out too.
  const auto& [rooted, normalize, shared_taxa, lengths, lambda, pendants, l1, pairwise, reading] =
      metric.options;
  const auto& [time_tolerance, subsample_leaves, seed] = reading;
  return fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {}", version(), metric.name, rooted,
                     normalize, shared_taxa, lengths, lambda, pendants, l1, pairwise,
                     time_tolerance.value_or(-1), subsample_leaves,
                     subsample_leaves > 0 ? seed : 0);
}

/// A digest of all that the distances depend on. It covers the trees as they were read, and not
/// their files or names, so a run can be resumed after its input has been moved.
std::uint64_t key_of(const TreeSet& trees, const MetricChoice& metric, const Tiling& tiling) {
  std::uint64_t key = 0;
  const auto add = [&](const auto& items) { key = digest(std::as_bytes(std::span(items)), key); };
  add(spelled_out(metric));
  for (const std::string& name : trees.taxa().names()) add(name);
  for (std::size_t i = 0; i < trees.size(); ++i) {
    static_assert(sizeof(Node) == 2 * sizeof(Index) + sizeof(double), "padding would be digested");
    add(trees[i].nodes());
    const Index run = trees.info(i).run;
    add(std::array<std::size_t, 3>{trees[i].is_rooted() ? 1U : 0U, run,
                                   trees.runs()[run].file_number});
  }
  add(tiling.rows().points());
  add(tiling.cols().points());
  add(std::array<std::size_t, 3>{tiling.rows().pieces(), tiling.cols().pieces(), tiling.size()});
  return key;
}

void warn_of_undefined(std::span<const double> distances, const Context& context) {
  if (std::ranges::any_of(distances, [](double value) { return std::isnan(value); }))
    context.warn(std::string(kUndefinedPairs));
}

/// Whether each tree is a point of its own, and the points are in the trees' order.
bool is_one_to_one(const std::vector<Index>& point_of_tree) {
  return point_of_tree == all_indices(point_of_tree.size());
}

/// The distances among all the trees. If some are repeated, those among the distinct trees are
/// worked out now and stored. Otherwise they are worked out as they are asked for.
std::unique_ptr<const Distances> among_all(const TreeSet& trees, const MetricChoice& metric,
                                           const Context& context) {
  PreparedPairs prepared = prepare_pairs(trees, trees.size(), metric, context);
  if (is_one_to_one(prepared.row_of)) return std::move(prepared.pairs.distances);
  return std::make_unique<Reindexed>(
      std::make_shared<DistanceMatrix>(all_pairs(*prepared.pairs.distances, context)),
      std::move(prepared.row_of));
}

}  // namespace

PreparedPairs prepare_pairs(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                            const Context& context) {
  const Topologies distinct = distinct_under(metric, trees, context);
  const auto compared = std::make_shared<const TreeSet>(trees.subset(distinct.first_tree));
  auto distances = find_metric(metric.name).prepare(*compared, metric.options, context);
  const bool is_square = rows == trees.size();
  const std::span<const Index> of_tree = distinct.of_tree;
  auto [row_points, row_of] = without_repeats(of_tree.first(rows));
  auto [col_points, col_of] = without_repeats(of_tree.subspan(is_square ? 0 : rows));
  const Tiling tiling = is_square
                            ? Tiling(*distances)
                            : Tiling(*distances, std::move(row_points), std::move(col_points));
  return {{std::move(distances), tiling, [=] { return key_of(*compared, metric, tiling); }},
          std::move(row_of),
          std::move(col_of)};
}

std::unique_ptr<Distances> distances_among(const TreeSet& trees, const MetricChoice& metric,
                                           const Context& context) {
  PreparedPairs prepared = prepare_pairs(trees, trees.size(), metric, context);
  auto matrix = std::make_shared<DistanceMatrix>(all_pairs(*prepared.pairs.distances, context));
  if (metric.options.shared_taxa) warn_of_undefined(matrix->condensed(), context);
  return std::make_unique<Reindexed>(std::move(matrix), std::move(prepared.row_of));
}

void condensed_distances(const TreeSet& trees, const MetricChoice& metric, std::span<double> out,
                         const Context& context) {
  all_pairs(*among_all(trees, metric, context), out, context);
  if (metric.options.shared_taxa) warn_of_undefined(out, context);
}

Matrix square_distances(const TreeSet& trees, const MetricChoice& metric, const Context& context) {
  Matrix matrix =
      square_matrix(*among_all(trees, metric, context), context, metric.name + " distances");
  if (metric.options.shared_taxa) warn_of_undefined(matrix.values(), context);
  return matrix;
}

void distances_against(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                       std::span<double> out, const Context& context) {
  if (out.empty()) return;
  const auto [pairs, row_of, col_of] = prepare_pairs(trees, rows, metric, context);
  const std::span<const Index> row_points = pairs.tiling.rows().points();
  const std::span<const Index> col_points = pairs.tiling.cols().points();
  if (is_one_to_one(row_of) && is_one_to_one(col_of)) {
    cross_pairs(*pairs.distances, row_points, col_points, out, context);
  } else {
    const Matrix distinct = cross_pairs(*pairs.distances, row_points, col_points, context);
    auto cell = out.begin();
    for (const Index row : row_of) {
      for (const Index col : col_of) *cell++ = distinct(row, col);
    }
  }
  warn_of_undefined(out, context);
}

Matrix distances_against(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                         const Context& context) {
  Matrix matrix = checked_matrix(rows, trees.size() - rows);
  distances_against(trees, rows, metric, matrix.values(), context);
  return matrix;
}

}  // namespace treeatlas
