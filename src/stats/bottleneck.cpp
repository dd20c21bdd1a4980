#include "stats/bottleneck.hpp"

#include <algorithm>
#include <utility>
#include "stats/descriptive.hpp"

namespace treeatlas {
namespace {

/// Every row and every column must be paired with something.
double lower_bound_of(const Matrix& costs) {
  double bound = 0;
  std::vector<double> least(costs.cols(), kInfinity);
  for (std::size_t row = 0; row < costs.rows(); ++row) {
    bound = std::max(bound, std::ranges::min(costs.row(row)));
    for (std::size_t col = 0; col < costs.cols(); ++col)
      least[col] = std::min(least[col], costs(row, col));
  }
  for (const double cost : least) bound = std::max(bound, cost);
  return bound;
}

}  // namespace

double bottleneck(const Matrix& costs) {
  // Each row is paired by an augmenting path among the costs up to the threshold, which rises only
  // when there is no such path.
  const std::size_t size = costs.rows();
  double threshold = lower_bound_of(costs);
  std::vector<Index> row_of(size, kNone);
  std::vector<Index> col_of(size, kNone);
  std::vector<Index> via(size);
  std::vector<double> reach;
  for (Index start = 0; start < size; ++start) {
    std::vector<Index> unseen = all_indices(size);
    reach.assign(size, kInfinity);
    Index end = kNone;
    for (Index row = start; row != kNone; row = row_of[end]) {
      std::size_t best = 0;
      for (std::size_t i = 0; i < unseen.size(); ++i) {
        const Index col = unseen[i];
        if (costs(row, col) < reach[col]) {
          reach[col] = costs(row, col);
          via[col] = row;
        }
        const bool ends_path = reach[col] <= threshold && row_of[col] == kNone;
        if (ends_path || reach[col] < reach[unseen[best]]) best = i;
        if (ends_path) break;
      }
      end = std::exchange(unseen[best], unseen.back());
      unseen.pop_back();
      threshold = std::max(threshold, reach[end]);
    }
    for (; end != kNone; end = std::exchange(col_of[via[end]], end)) row_of[end] = via[end];
  }
  return threshold;
}

}  // namespace treeatlas
