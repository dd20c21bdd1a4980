#include "genealogy/clock.hpp"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace treeatlas {
namespace {

constexpr double kTail = 0.025;
/// As a share of the mean distance.
constexpr double kRounding = 1e-12;

struct Cluster {
  double size = 1;
  /// Sums of the distances from its members: to its members, and to every leaf.
  double within = 0;
  double total = 0;
};

/// The mean distance between the two clusters of a merge, and the sum of squares about it.
std::pair<double, double> across(const Matrix& distances, const Nesting& nesting,
                                 std::size_t merge) {
  const double shift = distances(nesting.first(merge)[0], nesting.second(merge)[0]);
  double sum = 0;
  double squares = 0;
  for (const Index a : nesting.first(merge)) {
    for (const Index b : nesting.second(merge)) {
      const double gap = distances(a, b) - shift;
      sum += gap;
      squares += gap * gap;
    }
  }
  const double mean =
      sum / static_cast<double>(nesting.first(merge).size() * nesting.second(merge).size());
  return {shift + mean, squares - sum * mean};
}

/// The sum of the lengths of the paths from each leaf, and that of the squares of all paths.
std::pair<std::vector<double>, double> path_sums(const History& tree) {
  /// Of the distances from a cluster's leaves up to its top.
  struct Depths {
    double count = 1;
    double sum = 0;
    double squares = 0;

    Depths longer_by(double length) const {
      return {count, sum + count * length, squares + length * (2 * sum + count * length)};
    }
  };
  std::vector<Depths> depths(tree.merges.size() + 1);
  const auto leaves = static_cast<double>(depths.size());
  // What going down each edge adds to the sum of the distances to all leaves.
  std::vector<double> steps(tree.lengths.size());
  double squares = 0;
  for (std::size_t i = 0; i < tree.merges.size(); ++i) {
    const Depths a = depths[tree.merges[i].first].longer_by(tree.lengths[2 * i]);
    const Depths b = depths[tree.merges[i].second].longer_by(tree.lengths[2 * i + 1]);
    squares += a.squares * b.count + 2 * a.sum * b.sum + a.count * b.squares;
    depths[tree.merges[i].second] = {a.count + b.count, a.sum + b.sum, a.squares + b.squares};
    steps[2 * i] = tree.lengths[2 * i] * (leaves - 2 * a.count);
    steps[2 * i + 1] = tree.lengths[2 * i + 1] * (leaves - 2 * b.count);
  }
  std::vector<double> totals(depths.size(), depths[tree.merges.back().second].sum);
  for (std::size_t i = tree.merges.size(); i-- > 0;) {
    totals[tree.merges[i].first] = totals[tree.merges[i].second] + steps[2 * i];
    totals[tree.merges[i].second] += steps[2 * i + 1];
  }
  return {std::move(totals), squares};
}

/// `totals` sums the distances from each leaf. The height of each merge is the mean distance across
/// it, and `residuals` sums the squares of every distance about the height of its merge.
ClockFit fit_sums(std::span<const double> totals, std::span<const Merge> merges, double residuals) {
  const auto leaves = static_cast<double>(totals.size());
  ClockFit fit;
  std::vector<Cluster> clusters(totals.size());
  for (std::size_t leaf = 0; leaf < clusters.size(); ++leaf) {
    clusters[leaf].total = totals[leaf];
    fit.mean_distance += totals[leaf] / (leaves * (leaves - 1));
  }
  double largest = 0;
  double expected = 0;
  for (Index i = 0; i < merges.size(); ++i) {
    const Cluster a = clusters[merges[i].first];
    const Cluster b = clusters[merges[i].second];
    const double between = merges[i].height;
    const double cross = between * a.size * b.size;
    clusters[merges[i].second] = {a.size + b.size, a.within + b.within + 2 * cross,
                                  a.total + b.total};
    const double inside = (a.within / (a.size * a.size) + b.within / (b.size * b.size)) / 2;
    expected += a.size * b.size * inside;
    const double others = leaves - a.size - b.size;
    if (others == 0 || between - inside <= kRounding * fit.mean_distance) continue;
    const double gap =
        ((a.total - a.within - cross) / a.size - (b.total - b.within - cross) / b.size) / others;
    const double term = gap * gap / (between - inside);
    ++fit.terms;
    fit.sum += term;
    if (term <= largest) continue;
    largest = term;
    fit.worst = i;
  }
  if (fit.sum <= kRounding * fit.mean_distance) fit.sum = 0;
  if (fit.sum == 0) return fit;
  const double mean_term = fit.sum / static_cast<double>(fit.terms);
  fit.unevenness = largest / mean_term;
  fit.misfit = expected > 0 ? residuals / expected / mean_term : 0;
  return fit;
}

}  // namespace

ConfidenceLimits ClockFit::mu_interval() const {
  const double shape = static_cast<double>(terms) / 2;
  return {2 * boost::math::gamma_p_inv(shape, kTail) / sum,
          2 * boost::math::gamma_q_inv(shape, kTail) / sum};
}

double ClockFit::p_value(double mu) const {
  return terms == 0 ? kNA : boost::math::gamma_q(static_cast<double>(terms) / 2, mu * sum / 2);
}

ClockFit fit_clock(const Matrix& distances, std::span<const Merge> merges) {
  std::vector<double> totals;
  for (std::size_t leaf = 0; leaf < distances.rows(); ++leaf)
    totals.push_back(std::reduce(distances.row(leaf).begin(), distances.row(leaf).end()));
  const Nesting nesting(merges);
  std::vector<Merge> measured(merges.begin(), merges.end());
  double residuals = 0;
  for (std::size_t i = 0; i < merges.size(); ++i) {
    const auto [between, squares] = across(distances, nesting, i);
    measured[i].height = between;
    residuals += squares;
  }
  return fit_sums(totals, measured, residuals);
}

ClockFit fit_clock(const History& tree, std::span<const Merge> merges) {
  const auto [totals, squares] = path_sums(tree);
  const Nesting nesting(merges);
  double explained = 0;
  for (std::size_t i = 0; i < merges.size(); ++i) {
    explained += static_cast<double>(nesting.first(i).size() * nesting.second(i).size()) *
                 merges[i].height * merges[i].height;
  }
  return fit_sums(totals, merges, std::max(0.0, squares - explained));
}

double least_mu(const Matrix& distances) {
  constexpr double kLargestExact = 0x1p53;
  double least = std::numeric_limits<double>::infinity();
  std::int64_t divisor = 0;
  bool whole = true;
  for (const double distance : distances.values()) {
    if (distance > 0) least = std::min(least, distance);
    whole = whole && distance == std::floor(distance) && distance < kLargestExact;
    if (whole && divisor != 1) divisor = std::gcd(divisor, static_cast<std::int64_t>(distance));
  }
  return 1 / (whole ? static_cast<double>(divisor) : least);
}

std::vector<ConfidenceLimits> height_intervals(const History& tree, double mu) {
  /// Beyond so many mutations the quantiles are slow, and the count is normal.
  constexpr double kMany = 1e8;
  constexpr double kNormalQuantile = 1.959964;
  const Nesting nesting(tree.merges);
  // Of each cluster's mean distance from its leaves up to its top, at a mu of 1.
  std::vector<double> variances(tree.merges.size() + 1);
  std::vector<ConfidenceLimits> intervals;
  for (std::size_t i = 0; i < tree.merges.size(); ++i) {
    const auto [first, second, height] = tree.merges[i];
    const double of_first = variances[first] + tree.lengths[2 * i];
    const double of_second = variances[second] + tree.lengths[2 * i + 1];
    const double share =
        static_cast<double>(nesting.first(i).size()) / static_cast<double>(nesting.both(i).size());
    variances[second] = share * share * of_first + (1 - share) * (1 - share) * of_second;
    const double step = height > 0 ? (of_first + of_second) / (4 * mu * height) : 1 / (2 * mu);
    const double count = height / step;
    if (count > kMany) {
      const double margin = kNormalQuantile * step * std::sqrt(count);
      intervals.push_back({height - margin, height + margin});
    } else {
      intervals.push_back({count > 0 ? step * boost::math::gamma_p_inv(count, kTail) : 0,
                           step * boost::math::gamma_q_inv(count + 1, kTail)});
    }
  }
  return intervals;
}

}  // namespace treeatlas
