#include "treeatlas/stats/spanning_tree.hpp"

#include <limits>

namespace treeatlas {

std::vector<Index> minimum_spanning_tree(const Matrix& distances) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<Index> neighbour(distances.rows(), kNone);
  std::vector<double> gap(distances.rows(), kInfinity);
  std::vector<Index> outside = all_indices(distances.rows());
  for (std::size_t next = 0; !outside.empty();) {
    const Index joined = outside[next];
    outside.erase(outside.begin() + static_cast<std::ptrdiff_t>(next));
    const std::span<const double> row = distances.row(joined);
    double least = kInfinity;
    for (std::size_t i = 0; i < outside.size(); ++i) {
      const Index point = outside[i];
      if (row[point] < gap[point]) {
        gap[point] = row[point];
        neighbour[point] = joined;
      }
      if (gap[point] < least) {
        least = gap[point];
        next = i;
      }
    }
  }
  return neighbour;
}

}  // namespace treeatlas
