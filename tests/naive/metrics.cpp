#include "naive/metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>

#include "naive/assignment.hpp"

namespace treeatlas::naive {
namespace {

/// A distance, and what normalising divides it by.
struct Value {
  double distance;
  double scale;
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

const std::map<std::string_view, Oracle>& oracles() {
  static const std::map<std::string_view, Oracle> kOracles{
      {"cid", matching(mutual_information)},
      {"quartet", quartet},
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

double distance(std::string_view metric, const Tree& first, const Tree& second,
                const MetricOptions& options) {
  std::vector<TaxonId> shared;
  std::ranges::set_intersection(first.taxa(), second.taxa(), std::back_inserter(shared));
  const Value value = oracles().at(metric)(edges_of(first, shared, options.rooted),
                                           edges_of(second, shared, options.rooted), options);
  return options.normalize && value.scale > 0 ? value.distance / value.scale : value.distance;
}

}  // namespace treeatlas::naive
