#include "stats/trace_ess.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <functional>
#include <numbers>
#include <vector>

#include "base/bit_traces.hpp"
#include "numeric/lagged_products.hpp"
#include "stats/descriptive.hpp"

namespace treeatlas {
namespace {

/// `product(lag)` sums the products of the centred values that are so far apart. It is called for
/// the lags 0, 1, 2... in turn.
template <typename Product>
double ess_of_products(std::size_t size, PairSums sums, Product product) {
  const auto covariance = [&](std::size_t lag) {
    return product(lag) / static_cast<double>(size - lag);
  };
  const double variance = covariance(0);
  double inflated = variance;
  double lowest = kInfinity;
  for (std::size_t lag = 2; lag + 1 < size; lag += 2) {
    const double odd = covariance(lag - 1);
    const double pair = odd + covariance(lag);
    if (!(pair > 0)) break;
    lowest = std::min(lowest, pair);
    inflated += 2 * (sums == PairSums::kMonotone ? lowest : pair);
  }
  return static_cast<double>(size) * variance / inflated;
}

/// The sums are kept apart so that the compiler can put them in one vector.
double product_at_lag(std::span<const double> values, std::size_t lag) {
  constexpr std::size_t kLanes = 8;
  std::array<double, kLanes> sums{};
  const std::size_t count = values.size() - lag;
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      sums[lane] += values[i + lane] * values[i + lane + lag];
  }
  for (; i < count; ++i) sums[0] += values[i] * values[i + lag];
  return std::ranges::fold_left(sums, 0.0, std::plus());
}

/// The number of steps at which the event holds, and holds again `lag` steps later.
double ones_at_lag(std::span<const std::uint64_t> bits, std::size_t lag) {
  constexpr std::size_t kBits = BitTraces::kWordBits;
  const std::span<const std::uint64_t> later = bits.subspan(lag / kBits);
  const std::size_t shift = lag % kBits;
  std::int64_t count = 0;
  for (std::size_t i = 0; i < later.size(); ++i) {
    const std::uint64_t carried =
        shift > 0 && i + 1 < later.size() ? later[i + 1] << (kBits - shift) : 0;
    count += std::popcount(bits[i] & (later[i] >> shift | carried));
  }
  return static_cast<double>(count);
}

}  // namespace

double trace_ess(std::span<const double> values, PairSums sums) {
  // So many lags, taken one by one, cost about what a Fourier transform of them all does.
  constexpr std::size_t kMostDirectLags = 200;
  if (std::ranges::all_of(values, [&](double value) { return value == values.front(); }))
    return kNA;
  std::vector<double> centred(values.begin(), values.end());
  subtract_mean(centred);
  std::vector<double> products;
  return ess_of_products(values.size(), sums, [&](std::size_t lag) {
    if (lag <= kMostDirectLags) return product_at_lag(centred, lag);
    if (products.empty()) products = lagged_products(centred);
    return products[lag];
  });
}

double trace_ess(std::span<const std::uint64_t> bits, std::size_t steps, PairSums sums) {
  const double ones = ones_at_lag(bits, 0);
  if (ones == 0 || ones == static_cast<double>(steps)) return kNA;
  const double mean = ones / static_cast<double>(steps);
  const auto bit = [&](std::size_t step) {
    return static_cast<double>(bits[step / BitTraces::kWordBits] >> step % BitTraces::kWordBits &
                               1U);
  };
  // The 1s among the earlier members of the pairs, and among the later ones.
  double paired = 2 * ones;
  return ess_of_products(steps, sums, [&](std::size_t lag) {
    if (lag > 0) paired -= bit(lag - 1) + bit(steps - lag);
    return ones_at_lag(bits, lag) - mean * paired + mean * mean * static_cast<double>(steps - lag);
  });
}

double degrees_of_ess(double ess) {
  // The sum runs over a few autocorrelation times, each of which costs the variance some freedom.
  // With a quarter, tests on Markov chains keep a level of 0.0002 down to a true ESS of 10.
  constexpr double kPerSample = 0.25;
  constexpr double kFewest = 2;
  return std::max(kFewest, kPerSample * ess);
}

double lowest_ess_by_chance(double aim, std::size_t estimates) {
  // The logarithm of an estimated ESS has about this variance, divided by the true ESS.
  constexpr double kVariance = 7;
  // The median of the largest of so many standard normal values.
  const double below = std::pow(0.5, 1 / static_cast<double>(std::max<std::size_t>(estimates, 1)));
  const double deviations = std::numbers::sqrt2 * boost::math::erf_inv(2 * below - 1);
  return std::round(aim * std::max(0.5, std::exp(-deviations * std::sqrt(kVariance / aim))));
}

}  // namespace treeatlas
