#include "treeatlas/space/distances.hpp"

#include <vector>

namespace treeatlas {

double Centre::variance(std::span<const double> weights) const {
  std::vector<Index> points = all_indices(weights.size());
  std::erase_if(points, [&](Index point) { return weights[point] == 0; });
  std::vector<double> distances(points.size());
  distances_to(points, distances);
  double sum = 0;
  double total = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    sum += weights[points[i]] * distances[i] * distances[i];
    total += weights[points[i]];
  }
  return sum / total;
}

}  // namespace treeatlas
