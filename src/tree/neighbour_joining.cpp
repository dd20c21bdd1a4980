#include "treeatlas/tree/neighbour_joining.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace treeatlas {
namespace {

/// The pair (i, j), j < i, of the first `live` rows that is to be joined.
std::pair<std::size_t, std::size_t> neighbours(const Matrix& distances,
                                               std::span<const double> sums) {
  const auto others = static_cast<double>(sums.size() - 2);
  double least = std::numeric_limits<double>::infinity();
  std::pair<std::size_t, std::size_t> best{1, 0};
  for (std::size_t i = 1; i < sums.size(); ++i) {
    const std::span<const double> row = distances.row(i);
    for (std::size_t j = 0; j < i; ++j) {
      const double criterion = others * row[j] - sums[i] - sums[j];
      if (criterion < least) {
        least = criterion;
        best = {i, j};
      }
    }
  }
  return best;
}

}  // namespace

Tree neighbour_joining(Matrix distances) {
  // The live rows stay at the top of the matrix; `node_of` says what each stands for.
  std::vector<Index> node_of = all_indices(distances.rows());
  std::vector<Node> nodes;
  std::vector<double> sums;
  for (const Index taxon : node_of) {
    nodes.push_back({.taxon = taxon});
    sums.push_back(std::accumulate(distances.row(taxon).begin(), distances.row(taxon).end(), 0.0));
  }
  const auto attach = [&](std::size_t row, double length) {
    nodes[node_of[row]].parent = static_cast<Index>(nodes.size());
    nodes[node_of[row]].length = std::max(0.0, length);
  };
  while (node_of.size() > 3) {
    const auto [i, j] = neighbours(distances, sums);
    const std::size_t last = node_of.size() - 1;
    const double apart = distances(i, j);
    const double to_i = (apart + (sums[i] - sums[j]) / static_cast<double>(last - 1)) / 2;
    attach(i, to_i);
    attach(j, apart - to_i);
    node_of[j] = static_cast<Index>(nodes.size());
    nodes.emplace_back();
    sums[j] = 0;
    for (std::size_t k = 0; k <= last; ++k) {
      if (k == i || k == j) continue;
      const double joined = (distances(i, k) + distances(j, k) - apart) / 2;
      sums[k] += joined - distances(i, k) - distances(j, k);
      sums[j] += distances(j, k) = distances(k, j) = joined;
    }
    for (std::size_t k = 0; k < last; ++k)
      distances(i, k) = distances(k, i) = k == i ? 0 : distances(last, k);
    node_of[i] = node_of[last];
    sums[i] = sums[last];
    node_of.pop_back();
    sums.pop_back();
  }
  const double around = std::accumulate(sums.begin(), sums.end(), 0.0) / 2;
  for (std::size_t row = 0; row < node_of.size(); ++row) attach(row, sums[row] - around / 2);
  nodes.emplace_back();
  return tree_from_parents(nodes, false);
}

}  // namespace treeatlas
