#include "naive/metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <numbers>

#include "naive/assignment.hpp"
#include "naive/tree_space.hpp"

namespace treeatlas::naive {
namespace {

/// A distance, and what normalising divides it by.
struct Value {
  double distance;
  double scale;
  /// How many times the distance an approximation may be.
  double slack = 1;
};
using Oracle = std::function<Value(const Edges&, const Edges&, const MetricOptions&)>;

/// How two splits A|A' and B|B' part the leaves: AB, AB', A'B and A'B'.
struct Counts {
  double p = 0;
  double q = 0;
  double r = 0;
  double s = 0;

  double n() const { return p + q + r + s; }
  bool are_equal() const { return q + r == 0 || p + s == 0; }
};

Counts counts_of(const Side& a, const Side& b) {
  Counts c;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i]) ++(b[i] ? c.p : c.q);
    if (!a[i]) ++(b[i] ? c.r : c.s);
  }
  return c;
}

double entropy(std::initializer_list<double> counts, double n) {
  double bits = 0;
  for (const double count : counts) bits -= count > 0 ? count / n * std::log2(count / n) : 0;
  return bits;
}

double mutual_information(const Counts& c) {
  return entropy({c.p + c.q, c.r + c.s}, c.n()) + entropy({c.p + c.r, c.q + c.s}, c.n()) -
         entropy({c.p, c.q, c.r, c.s}, c.n());
}

/// The logarithm of the number of rooted binary trees.
double rooted_trees(double leaves) {
  double bits = 0;
  for (int factor = 3; factor <= 2 * leaves - 3; factor += 2) bits += std::log2(factor);
  return bits;
}

double information(double a, double b) {
  return a < 2 || b < 2 ? 0 : rooted_trees(a + b - 1) - rooted_trees(a) - rooted_trees(b);
}

double shared_information(const Counts& c) {
  const std::array<double, 4> cells{c.p, c.q, c.r, c.s};
  const auto zero = static_cast<std::size_t>(std::ranges::find(cells, 0) - cells.begin());
  if (zero == cells.size()) return 0;
  const double joint = rooted_trees(c.n() - 1) - rooted_trees(cells[zero ^ 1U]) -
                       rooted_trees(cells[zero ^ 2U]) - rooted_trees(cells[zero ^ 3U] + 1);
  return information(c.p + c.q, c.r + c.s) + information(c.p + c.r, c.q + c.s) - joint;
}

double agreed_information(const Counts& c) {
  return std::max(information(c.p, c.s), information(c.q, c.r));
}

double jaccard(const Counts& c) {
  const double n = c.n();
  return std::max(std::min(c.p / (n - c.s), c.s / (n - c.p)),
                  std::min(c.q / (n - c.r), c.r / (n - c.q)));
}

/// The smaller tree's splits are made up with empty ones.
Value matching_split(const Edges& first, const Edges& second, const MetricOptions& /*options*/) {
  std::vector<Side> a = first.splits();
  std::vector<Side> b = second.splits();
  const std::size_t size = std::max(a.size(), b.size());
  a.resize(size, Side(first.leaves));
  b.resize(size, Side(first.leaves));
  Matrix costs(size, size);
  for (std::size_t i = 0; i < size * size; ++i) {
    const Counts c = counts_of(a[i / size], b[i % size]);
    costs.values()[i] = std::min(c.q + c.r, c.p + c.s);
  }
  const auto n = static_cast<double>(first.leaves);
  return {least_assignment(costs), n * (n - 3) / 2};
}

Oracle leaf_pairs(const std::function<double(const Edges&, std::size_t, std::size_t,
                                             const MetricOptions&)>& value) {
  return [value](const Edges& first, const Edges& second, const MetricOptions& options) {
    double sum = 0;
    double count = 0;
    for (std::size_t j = 0; j < first.leaves; ++j) {
      for (std::size_t i = 0; i < j; ++i, ++count) {
        sum += std::pow(value(first, i, j, options) - value(second, i, j, options), 2);
      }
    }
    return Value{std::sqrt(sum), std::sqrt(count)};
  };
}

double path_between(const Edges& tree, std::size_t i, std::size_t j, const MetricOptions& options) {
  double sum = 0;
  for (const auto& [side, length] : tree.lengths) {
    if (side[i] != side[j]) sum += options.lengths ? length : 1;
  }
  return sum;
}

/// The last leaf is the root; with it, a leaf has its own edge.
double ancestor_depth(const Edges& tree, std::size_t i, std::size_t j,
                      const MetricOptions& options) {
  double sum = 0;
  for (const auto& [side, length] : tree.lengths) {
    const bool counts = j + 1 == tree.leaves ? side[i] && count(side) == 1
                                             : side[i] && side[j] && count(side) + 1 < tree.leaves;
    if (counts) sum += 1 - options.lambda + options.lambda * length;
  }
  return sum;
}

double smallest_side(const Edges& tree, std::size_t i, std::size_t j,
                     const MetricOptions& /*options*/) {
  std::size_t smallest = tree.leaves - 1;
  for (const Side& side : tree.splits()) {
    if (side[i] == side[j])
      smallest = std::min(smallest, side[i] ? count(side) : tree.leaves - count(side));
  }
  return static_cast<double>(smallest);
}

Oracle branch_lengths(double power) {
  return [power](const Edges& first, const Edges& second, const MetricOptions&) {
    const auto norm = [&](const std::map<Side, double>& lengths) {
      double sum = 0;
      for (const auto& [side, length] : lengths) sum += std::pow(std::abs(length), power);
      return std::pow(sum, 1 / power);
    };
    std::map<Side, double> difference = first.lengths;
    for (const auto& [side, length] : second.lengths) difference[side] -= length;
    return Value{norm(difference), norm(first.lengths) + norm(second.lengths)};
  };
}

/// A split's score with itself is what it adds to its tree's total.
Oracle matching(const std::function<double(const Counts&)>& score) {
  return [score](const Edges& first, const Edges& second, const MetricOptions&) {
    const std::vector<Side> a = first.splits();
    const std::vector<Side> b = second.splits();
    double totals = 0;
    for (const Side& side : a) totals += score(counts_of(side, side));
    for (const Side& side : b) totals += score(counts_of(side, side));
    Matrix costs(std::max(a.size(), b.size()), std::max(a.size(), b.size()));
    for (std::size_t i = 0; i < a.size(); ++i) {
      for (std::size_t j = 0; j < b.size(); ++j) costs(i, j) = -score(counts_of(a[i], b[j]));
    }
    return Value{totals + 2 * least_assignment(costs), totals};
  };
}

/// Which of the other three the first leaf is paired with, or 0 if the quartet is unresolved.
std::size_t resolution(const std::vector<Side>& splits, const std::array<std::size_t, 4>& leaves) {
  for (const Side& side : splits) {
    const auto is_with_first = [&](std::size_t leaf) { return side[leaf] == side[leaves[0]]; };
    if (std::ranges::count_if(leaves, is_with_first) != 2) continue;
    return *std::find_if(leaves.begin() + 1, leaves.end(), is_with_first);
  }
  return 0;
}

Value quartet(const Edges& first, const Edges& second, const MetricOptions& /*options*/) {
  const auto n = static_cast<double>(first.leaves);
  return {weighted_quartet_distance(first, second, std::vector(first.leaves, 1.0)),
          n * (n - 1) * (n - 2) * (n - 3) / 24};
}

Edges counted_edges(Edges edges, const MetricOptions& options) {
  for (auto& [side, length] : edges.lengths) {
    if (!options.pendants && (count(side) == 1 || count(side) + 1 == edges.leaves)) length = 0;
  }
  return edges;
}

Value geodesic(const Edges& first, const Edges& second, const MetricOptions& options) {
  const Edges a = counted_edges(first, options);
  const Edges b = counted_edges(second, options);
  return {geodesic_length(a, b), branch_lengths(2)(a, b, options).scale};
}

Value angle(const Edges& first, const Edges& second, const MetricOptions& /*options*/) {
  return {2 * std::asin(geodesic_length(scaled(first, 2), scaled(second, 2)) / 2),
          std::numbers::pi};
}

Value projective(const Edges& first, const Edges& second, const MetricOptions& options) {
  const Edges a = scaled(first, 1);
  const Edges b = scaled(second, 1);
  const auto leaves = static_cast<double>(a.leaves);
  const double pendants = leaves - (options.rooted ? 1 : 0);
  const Value lower = geodesic(a, b, options);
  if (leaves <= 5) return {small_projective_distance(a, b, pendants), lower.scale};
  return {lower.distance, lower.scale, std::sqrt((pendants + leaves - 3) / pendants)};
}

const std::map<std::string_view, Oracle>& oracles() {
  static const std::map<std::string_view, Oracle> kOracles{
      {"cid", matching(mutual_information)},
      {"quartet", quartet},
      {"pid", matching(shared_information)},
      {"msid", matching(agreed_information)},
      {"irf", matching([](const Counts& c) { return c.are_equal() ? shared_information(c) : 0; })},
      {"nye", matching(jaccard)},
      {"ms", matching_split},
      {"path", leaf_pairs(path_between)},
      {"kc", leaf_pairs(ancestor_depth)},
      {"sv", leaf_pairs(smallest_side)},
      {"wrf", branch_lengths(1)},
      {"kf", branch_lengths(2)},
      {"bhv", geodesic},
      {"bhv-angle", angle},
      {"projective", projective},
      {"rf", matching([](const Counts& c) { return c.are_equal() ? 1 : 0; })},
  };
  return kOracles;
}

}  // namespace

double weighted_quartet_distance(const Edges& first, const Edges& second,
                                 const std::vector<double>& weights) {
  const std::vector<Side> a = first.splits();
  const std::vector<Side> b = second.splits();
  double distance = 0;
  for (std::size_t l = 0; l < first.leaves; ++l) {
    for (std::size_t k = 0; k < l; ++k) {
      for (std::size_t j = 0; j < k; ++j) {
        for (std::size_t i = 0; i < j; ++i) {
          const std::size_t in_a = resolution(a, {i, j, k, l});
          const std::size_t in_b = resolution(b, {i, j, k, l});
          if (in_a == in_b) continue;
          distance +=
              (in_a * in_b == 0 ? 0.5 : 1) * weights[i] * weights[j] * weights[k] * weights[l];
        }
      }
    }
  }
  return distance;
}

std::pair<double, double> distance(std::string_view metric, const Tree& first, const Tree& second,
                                   const MetricOptions& options) {
  std::vector<TaxonId> shared;
  std::ranges::set_intersection(first.taxa(), second.taxa(), std::back_inserter(shared));
  const bool with_lengths = find_metric(metric).uses_lengths(options);
  const std::size_t leaves = shared.size() + (options.rooted ? 1 : 0);
  if (options.shared_taxa && leaves < (with_lengths ? 3 : 4)) return {kNA, kNA};
  const Value value = oracles().at(metric)(edges_of(first, shared, options.rooted),
                                           edges_of(second, shared, options.rooted), options);
  const double least =
      options.normalize && value.scale > 0 ? value.distance / value.scale : value.distance;
  return {least, least * value.slack};
}

}  // namespace treeatlas::naive
