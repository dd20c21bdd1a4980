#include "tree/neighbour_joining.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "numeric/row_scans.hpp"

namespace treeatlas {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Finds the pair with the least D(i, j) - u(i) - u(j), where u is a row's sum over the number of
/// others. Each row keeps a lower bound on its D(i, j) - u(j) for j < i, which a join can lower
/// only by as much as it raises some u, so few rows are read again (compare Clausen 2023).
class PairSearch {
 public:
  explicit PairSearch(std::size_t size) : shares_(size), bounds_(size, -kInfinity) {}

  /// Takes in the new sums. The rows `changed` stand for other nodes than before.
  void update(const Matrix& distances, std::span<const double> sums,
              std::initializer_list<std::size_t> changed) {
    const double scale = 1 / static_cast<double>(sums.size() - 2);
    shares_.resize(sums.size());
    bounds_.resize(sums.size());
    double rise = 0;
    for (const std::size_t row : changed) {
      if (row < sums.size()) shares_[row] = kInfinity;
    }
    for (std::size_t i = 0; i < sums.size(); ++i)
      rise = std::max(rise, sums[i] * scale - std::exchange(shares_[i], sums[i] * scale));
    for (double& bound : bounds_) bound -= rise;
    for (const std::size_t row : changed) {
      if (row >= sums.size()) continue;
      bounds_[row] = -kInfinity;
      for (std::size_t i = row + 1; i < sums.size(); ++i)
        bounds_[i] = std::min(bounds_[i], distances(row, i) - shares_[row]);
    }
  }

  /// (i, j) with j < i. Of pairs that differ only by rounding, it takes the first it meets.
  std::pair<std::size_t, std::size_t> neighbours(const Matrix& distances) {
    const double rounding = 1e-13 * std::abs(shares_[0]);
    double least = kInfinity;
    std::size_t best = 1;
    for (std::size_t i = 1; i < shares_.size(); ++i) {
      if (bounds_[i] - shares_[i] >= least - rounding) continue;
      bounds_[i] = least_difference(distances.row(i).first(i), shares_.data());
      if (bounds_[i] - shares_[i] >= least - rounding) continue;
      least = bounds_[i] - shares_[i];
      best = i;
    }
    std::size_t partner = 0;
    while (partner + 1 < best && distances(best, partner) - shares_[partner] > bounds_[best])
      ++partner;
    return {best, partner};
  }

 private:
  std::vector<double> shares_;
  std::vector<double> bounds_;
};

}  // namespace

Tree neighbour_joining(Matrix distances, const Context& context) {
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
  PairSearch search(node_of.size());
  search.update(distances, sums, {});
  while (node_of.size() > 3) {
    context.stop_if_asked();
    const auto [i, j] = search.neighbours(distances);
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
    search.update(distances, sums, {i, j});
  }
  const double around = std::accumulate(sums.begin(), sums.end(), 0.0) / 2;
  for (std::size_t row = 0; row < node_of.size(); ++row) attach(row, sums[row] - around / 2);
  nodes.emplace_back();
  return tree_from_parents(nodes, false);
}

}  // namespace treeatlas
