#include "points/sample_medoid.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "points/measure.hpp"
#include "points/sample_plan.hpp"
#include "space/drivers.hpp"
#include "stats/descriptive.hpp"

namespace treeatlas {
namespace {

/// Weighted means of the squared distances in each row and each column of a table of pairs.
struct MeanSquares {
  std::vector<double> of_rows;
  std::vector<double> of_columns;
};

/// The `columns` are any number of points, and are prepared a batch at a time. Each has a weight,
/// and the few `rows` have equal ones. A pair that shares too few taxa is left out.
MeanSquares mean_squares(const Points& points, const std::vector<Index>& rows,
                         std::span<const Index> columns, std::span<const double> weights,
                         const Context& context) {
  const std::size_t batch = trees_per_batch(*points.trees, context);
  MeanSquares means{std::vector<double>(rows.size())};
  std::vector<double> known_weights(rows.size());
  for (std::size_t first = 0; first < columns.size(); first += batch) {
    std::vector<Index> both = rows;
    both.append_range(columns.subspan(first, std::min(batch, columns.size() - first)));
    const std::vector<Index> all = all_indices(both.size());
    const Matrix distances = cross_pairs(*points.prepare(both), std::span(all).subspan(rows.size()),
                                         std::span(all).first(rows.size()), context.quiet());
    for (std::size_t i = 0; i < distances.rows(); ++i) {
      double sum = 0;
      double known = 0;
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const double square = distances(i, row) * distances(i, row);
        if (std::isnan(square)) continue;
        means.of_rows[row] += weights[first + i] * square;
        known_weights[row] += weights[first + i];
        sum += square;
        ++known;
      }
      means.of_columns.push_back(known > 0 ? sum / known : kInfinity);
    }
    context.progress("seeking the medoid", first + distances.rows(), columns.size());
  }
  for (std::size_t row = 0; row < rows.size(); ++row)
    means.of_rows[row] =
        known_weights[row] > 0 ? means.of_rows[row] / known_weights[row] : kInfinity;
  return means;
}

/// The `count` of the `candidates` with the least `scores`, among those that have a weight.
std::vector<Index> least_scoring(const std::vector<Index>& candidates,
                                 std::span<const double> scores, std::span<const double> weights,
                                 std::size_t count) {
  std::vector<Index> order = all_indices(candidates.size());
  std::erase_if(order, [&](Index i) { return weights[candidates[i]] == 0; });
  std::ranges::stable_sort(order, {}, [&](Index i) { return scores[i]; });
  order.resize(std::min(count, order.size()));
  return pick(candidates, order);
}

}  // namespace

CentralPoint search_for_medoid(const Points& points, const Context& context) {
  constexpr double kMostFinalists = 16;
  const Sampling& sampling = *points.sampling;
  const std::vector<Index> all = all_indices(points.size());
  const std::vector<double> weights = shares_of_points(*points.roster, points.distinct);
  const double affordable = kPlacingPart * sampling.most_seconds / 2 /
                            (static_cast<double>(all.size()) * sampling.pair_seconds);
  const auto count = static_cast<std::size_t>(std::clamp(affordable, 2.0, kMostFinalists));

  std::vector<double> in_sample(points.sample.size());
  for (std::size_t a = 0; a < in_sample.size(); ++a) {
    for (std::size_t b = 0; b < in_sample.size(); ++b)
      in_sample[a] += points.shares[b] * points.distances(a, b) * points.distances(a, b);
  }
  std::vector<Index> finalists = least_scoring(points.sample, in_sample, weights, count);
  if (finalists.empty()) finalists = least_scoring(all, weights, weights, count);
  MeanSquares found = mean_squares(points, finalists, all, weights, context);

  const std::vector<Index> near =
      least_scoring(all, found.of_columns, weights, points.sample.size() / 4);
  std::vector<Index> more =
      least_scoring(near, mean_squares(points, near, points.sample, points.shares, context).of_rows,
                    weights, count);
  std::erase_if(more, [&](Index point) { return std::ranges::contains(finalists, point); });
  if (!more.empty()) {
    finalists.append_range(more);
    found.of_rows.append_range(mean_squares(points, more, all, weights, context).of_rows);
  }
  const auto best = std::ranges::min_element(found.of_rows);
  return {finalists[static_cast<std::size_t>(best - found.of_rows.begin())], *best,
          finalists.size()};
}

}  // namespace treeatlas
