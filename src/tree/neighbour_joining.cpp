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

/// The distances among the nodes that are still to be joined. Writing a new node's column would
/// miss the cache at every step, so a row catches up on the joins only when it is read.
class JoiningRows {
 public:
  explicit JoiningRows(Matrix distances) : distances_(std::move(distances)) {
    for (std::size_t i = 0; i < distances_.rows(); ++i) rows_.push_back({distances_.row(i).data()});
  }

  std::span<double> row(std::size_t i) {
    Row& row = rows_[i];
    for (; row.joins < joins_.size(); ++row.joins) {
      const Join& join = joins_[row.joins];
      row.values[join.j] = (row.values[join.i] + row.values[join.j] - join.apart) / 2;
      row.values[join.i] = row.values[distances_.rows() - 1 - row.joins];
    }
    return {row.values, rows_.size()};
  }

  /// The new node takes the place of j, and the last node that of i, here and in the rows' `sums`.
  void join(std::size_t i, std::size_t j, std::vector<double>& sums) {
    const std::span<const double> from = row(i);
    const std::span<double> to = row(j);
    const double apart = from[j];
    double sum = 0;
    for (std::size_t k = 0; k < to.size(); ++k) {
      const double joined = (from[k] + to[k] - apart) / 2;
      sums[k] += joined - from[k] - to[k];
      sum += to[k] = joined;
    }
    joins_.push_back({static_cast<Index>(i), static_cast<Index>(j), apart});
    rows_[j].joins = joins_.size();
    sums[j] = sum;
    to[i] = to.back();
    sums[i] = sums.back();
    rows_[i] = rows_.back();
    sums.pop_back();
    rows_.pop_back();
  }

 private:
  struct Row {
    double* values;
    /// How many it has caught up on.
    std::size_t joins = 0;
  };
  struct Join {
    Index i;
    Index j;
    double apart;
  };

  Matrix distances_;
  std::vector<Row> rows_;
  std::vector<Join> joins_;
};

/// Finds the pair with the least D(i, j) - u(i) - u(j), where u is a row's sum over the number of
/// others. Each row keeps a lower bound on its D(i, j) - u(j) for j < i, which a join can lower
/// only by as much as it raises some u, so few rows are read again (compare Clausen 2023).
class PairSearch {
 public:
  explicit PairSearch(std::size_t size) : shares_(size), bounds_(size, -kInfinity) {}

  /// Takes in the new sums. The rows `changed` stand for other nodes than before.
  void update(JoiningRows& distances, std::span<const double> sums,
              std::initializer_list<std::size_t> changed) {
    const double scale = 1 / static_cast<double>(sums.size() - 2);
    for (const std::size_t row : changed) shares_[row] = kInfinity;
    std::swap(shares_, old_shares_);
    shares_.resize(sums.size());
    bounds_.resize(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) shares_[i] = sums[i] * scale;
    const double rise =
        std::max(0.0, -least_difference(std::span(old_shares_).first(sums.size()), shares_.data()));
    for (double& bound : bounds_) bound -= rise;
    for (const std::size_t row : changed) {
      if (row >= sums.size()) continue;
      bounds_[row] = -kInfinity;
      const std::span<const double> to = distances.row(row);
      const double share = shares_[row];
      for (std::size_t i = row + 1; i < to.size(); ++i)
        bounds_[i] = std::min(bounds_[i], to[i] - share);
    }
  }

  /// (i, j) with j < i. Of pairs that differ only by rounding, it takes the first it meets.
  std::pair<std::size_t, std::size_t> neighbours(JoiningRows& distances) {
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
    const std::span<const double> to = distances.row(best);
    std::size_t partner = 0;
    while (partner + 1 < best && to[partner] - shares_[partner] > bounds_[best]) ++partner;
    return {best, partner};
  }

 private:
  std::vector<double> shares_;
  std::vector<double> old_shares_;
  std::vector<double> bounds_;
};

}  // namespace

Tree neighbour_joining(Matrix distances, const Context& context) {
  // What each row stands for.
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
  JoiningRows rows(std::move(distances));
  PairSearch search(node_of.size());
  search.update(rows, sums, {});
  while (node_of.size() > 3) {
    context.stop_if_asked();
    const auto [i, j] = search.neighbours(rows);
    const std::size_t last = node_of.size() - 1;
    const double apart = rows.row(i)[j];
    const double to_i = (apart + (sums[i] - sums[j]) / static_cast<double>(last - 1)) / 2;
    attach(i, to_i);
    attach(j, apart - to_i);
    node_of[j] = static_cast<Index>(nodes.size());
    nodes.emplace_back();
    node_of[i] = node_of[last];
    node_of.pop_back();
    rows.join(i, j, sums);
    search.update(rows, sums, {i, j});
  }
  const double around = std::accumulate(sums.begin(), sums.end(), 0.0) / 2;
  for (std::size_t row = 0; row < node_of.size(); ++row) attach(row, sums[row] - around / 2);
  nodes.emplace_back();
  return tree_from_parents(nodes, false);
}

}  // namespace treeatlas
