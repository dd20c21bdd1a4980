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

/// For each lag, the sum over all the features of the products of values so far apart.
std::vector<double> pooled_products(std::span<const std::span<const double>> features) {
  std::vector<double> products(features.front().size());
  for (const std::span<const double> feature : features)
    std::ranges::transform(products, lagged_products(feature), products.begin(), std::plus());
  return products;
}

/// The autocorrelations from those, up to the first pair of lags whose sum is not positive (Geyer
/// 1992).
std::vector<double> correlations_of_products(std::vector<double> found) {
  const std::size_t size = found.size();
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

/// The number of independent features of equal variance that these are worth.
double dimensions_of(std::span<const std::span<const double>> features) {
  double trace = 0;
  double squares = 0;
  for (std::size_t i = 0; i < features.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double product =
          std::inner_product(features[i].begin(), features[i].end(), features[j].begin(), 0.0);
      trace += i == j ? product : 0;
      squares += (i == j ? 1 : 2) * product * product;
    }
  }
  return trace * trace / squares;
}

/// Along a chromosome, correlation falls only as a power of the lag. It then never ends, and what
/// all the points share is lost with their mean. It shows in that points over half the sequence
/// apart are farther from each other than nearer ones are, even well past the first fall.
double drift_of(std::span<const std::span<const double>> features, std::span<const double> products,
                std::size_t lag) {
  // The fall goes on beyond the end of the sequence. With this factor, the halves of simulated
  // chromosomes differ no more often than a test's level allows; see docs/methods.md.
  constexpr double kWithUnseenFall = 1.5;
  const std::size_t size = products.size();
  // The summed squares of the points before each position.
  std::vector<double> before(size + 1);
  for (const std::span<const double> feature : features) {
    for (std::size_t i = 0; i < size; ++i) before[i + 1] += feature[i] * feature[i];
  }
  std::partial_sum(before.begin(), before.end(), before.begin());
  const auto mean_square_at = [&](std::size_t from, std::size_t to) {
    double squares = 0;
    double pairs = 0;
    for (std::size_t k = from; k < to; ++k) {
      squares += before[size - k] + before[size] - before[k] - 2 * products[k];
      pairs += static_cast<double>(size - k);
    }
    return squares / pairs;
  };
  const double near = mean_square_at(std::clamp<std::size_t>(lag / 2, 1, size / 8), size / 2);
  const double far = mean_square_at(size / 2, size);
  if (far <= near) return 0;
  // In a few dimensions most of such a rise is noise. In this many, half of it counts.
  constexpr double kFewDimensions = 4;
  const double trust = 1 / (1 + std::pow(kFewDimensions / dimensions_of(features), 2));
  return kWithUnseenFall * trust * (1 - near / far);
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
  const std::vector<double> products = pooled_products(varying);
  const std::vector<double> correlations = correlations_of_products(products);
  const std::size_t lag = harmless_lag(correlations);
  return {time_from_correlations(correlations), lag, drift_of(varying, products, lag)};
}

double autocorrelation_time_of(std::span<const double> values) {
  std::vector<double> known(values.begin(), values.end());
  std::erase_if(known, [](double value) { return std::isnan(value); });
  if (known.size() < kShortestSequence) return 1;
  Matrix feature(1, known.size(), known);
  const std::vector<std::span<const double>> varying = centre_features(feature);
  if (varying.empty()) return 1;
  return time_from_correlations(correlations_of_products(pooled_products(varying)));
}

}  // namespace treeatlas
