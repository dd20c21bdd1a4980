#include "stats/graph.hpp"

#include <algorithm>
#include <limits>

#include "numeric/row_scans.hpp"

namespace treeatlas {

Graph symmetrised(const Graph& graph) {
  Graph both = graph;
  for (Index from = 0; from < graph.size(); ++from) {
    for (const Link& link : graph[from]) both[link.to].push_back({from, link.weight});
  }
  for (std::vector<Link>& links : both) {
    std::ranges::sort(links, {}, &Link::to);
    std::vector<Link> merged;
    for (const Link& link : links) {
      if (merged.empty() || merged.back().to != link.to) merged.push_back({link.to, 0});
      merged.back().weight += link.weight;
    }
    links = std::move(merged);
  }
  return both;
}

std::vector<Index> minimum_spanning_tree(const Matrix& distances) {
  const std::size_t size = distances.rows();
  std::vector<Index> neighbour(size, kNone);
  std::vector<double> gaps(size, std::numeric_limits<double>::max());
  std::vector<double> via(size);
  for (std::size_t inside = 1, last = 0; inside < size; ++inside) {
    gaps[last] = kNA;
    last = lower_gaps(distances.row(last), static_cast<double>(last), gaps.data(), via.data());
    neighbour[last] = static_cast<Index>(via[last]);
  }
  return neighbour;
}

std::vector<Index> shortest_first(std::span<const Index> neighbour, const Matrix& distances) {
  std::vector<Index> points;
  std::vector<double> lengths(neighbour.size());
  for (Index point = 1; point < neighbour.size(); ++point) {
    points.push_back(point);
    lengths[point] = distances(point, neighbour[point]);
  }
  std::ranges::stable_sort(points, {}, [&](Index point) { return lengths[point]; });
  return points;
}

}  // namespace treeatlas
