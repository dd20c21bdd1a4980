#include "naive/assignment.hpp"

#include <algorithm>
#include <vector>

namespace treeatlas::naive {
namespace {

/// Bellman-Ford over "row a takes row b's column". Makes one improving round of exchanges, if any.
bool improve(const Matrix& costs, std::vector<Index>& column) {
  const std::size_t size = column.size();
  std::vector<double> reach(size);
  std::vector<Index> taker(size, kNone);
  Index changed = kNone;
  for (std::size_t pass = 0; pass <= size; ++pass) {
    changed = kNone;
    for (Index a = 0; a < size; ++a) {
      for (Index b = 0; b < size; ++b) {
        const double through = reach[a] + costs(a, column[b]) - costs(b, column[b]);
        if (through >= reach[b] - 1e-11) continue;
        reach[b] = through;
        taker[b] = a;
        changed = b;
      }
    }
    if (changed == kNone) return false;
  }
  for (std::size_t step = 0; step < size; ++step) changed = taker[changed];
  const std::vector<Index> before = column;
  for (Index row = changed; column[taker[row]] != before[row]; row = taker[row]) {
    column[taker[row]] = before[row];
  }
  return true;
}

}  // namespace

double least_assignment(const Matrix& costs) {
  std::vector<Index> column = all_indices(costs.rows());
  // A greedy start only saves time.
  for (std::size_t row = 0; row < column.size(); ++row) {
    const auto rest = std::span(column).subspan(row);
    std::swap(rest.front(),
              *std::ranges::min_element(rest, {}, [&](Index c) { return costs(row, c); }));
  }
  while (improve(costs, column)) {
  }
  double total = 0;
  for (std::size_t row = 0; row < column.size(); ++row) total += costs(row, column[row]);
  return total;
}

}  // namespace treeatlas::naive
