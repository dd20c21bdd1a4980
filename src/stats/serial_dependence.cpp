#include "stats/serial_dependence.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "numeric/lagged_products.hpp"
#include "stats/descriptive.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

/// The features that vary, less their means.
std::vector<std::span<const double>> centre_features(Matrix& features) {
  constexpr double kRounding = 1e-9;
  std::vector<std::span<const double>> varying;
  for (std::size_t row = 0; row < features.rows(); ++row) {
    const auto [least, most] = std::ranges::minmax(features.row(row));
    if (!(most - least > kRounding * std::max(-least, most))) continue;
    subtract_mean(features.row(row));
    varying.emplace_back(features.row(row));
  }
  return varying;
}

bool neighbours_are_alike(std::span<const std::span<const double>> features) {
  constexpr std::size_t kShuffles = 99;
  constexpr double kRounding = 1e-9;
  std::vector<Index> order = all_indices(features.front().size());
  const auto likeness = [&] {
    double sum = 0;
    for (const std::span<const double> feature : features) {
      for (std::size_t i = 1; i < order.size(); ++i)
        sum += feature[order[i - 1]] * feature[order[i]];
    }
    return sum;
  };
  const double observed = likeness();
  if (observed <= 0) return false;
  RandomStream random(kDefaultSeed, 0);
  for (std::size_t i = 0; i < kShuffles; ++i) {
    random.shuffle(std::span(order));
    if (likeness() >= observed * (1 - kRounding)) return false;
  }
  return true;
}

double time_from_correlations(std::span<const double> correlations) {
  return std::max(1.0, 2 * std::accumulate(correlations.begin(), correlations.end(), 0.0) - 1);
}

/// The autocorrelations of all the features together, up to the first pair of lags whose sum is not
/// positive (Geyer 1992).
std::vector<double> pooled_correlations(std::span<const std::span<const double>> features) {
  const std::size_t size = features.front().size();
  std::vector<double> found(size);
  for (const std::span<const double> feature : features)
    std::ranges::transform(found, lagged_products(feature), found.begin(), std::plus());
  std::size_t end = 2;
  while (end + 1 < size && found[end] + found[end + 1] > 0) end += 2;
  found.resize(end);
  const double variance = found.front();
  for (double& value : found) value /= variance;
  // Taking out the sequence's own mean lowers every correlation by that mean's share of the
  // variance, which is the time over the size.
  const double unexplained =
      std::max(0.5, 1 - 2 * static_cast<double>(end) / static_cast<double>(size));
  const double lost =
      std::min(0.5, time_from_correlations(found) / unexplained / static_cast<double>(size));
  for (double& value : found) value += (1 - value) * lost;
  return found;
}

}  // namespace

std::size_t harmless_lag(std::span<const double> autocorrelations) {
  constexpr double kHarmless = 0.05;
  for (std::size_t lag = 1;; ++lag) {
    double added = 0;
    for (std::size_t multiple = lag; multiple < autocorrelations.size(); multiple += lag)
      added += 2 * autocorrelations[multiple];
    // A short chain understates its own autocorrelation, hence the half as much again.
    if (added < kHarmless) return lag + lag / 2;
  }
}

SerialDependence serial_dependence(Matrix features) {
  if (features.cols() < kShortestSequence) return {};
  const std::vector<std::span<const double>> varying = centre_features(features);
  if (varying.empty() || !neighbours_are_alike(varying)) return {};
  const std::vector<double> correlations = pooled_correlations(varying);
  return {time_from_correlations(correlations), harmless_lag(correlations)};
}

double autocorrelation_time_of(std::span<const double> values) {
  std::vector<double> known(values.begin(), values.end());
  std::erase_if(known, [](double value) { return std::isnan(value); });
  if (known.size() < kShortestSequence) return 1;
  Matrix feature(1, known.size(), known);
  const std::vector<std::span<const double>> varying = centre_features(feature);
  return varying.empty() ? 1 : time_from_correlations(pooled_correlations(varying));
}

}  // namespace treeatlas
