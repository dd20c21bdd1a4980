#include "stats/run_chance.hpp"

#include <algorithm>
#include <bit>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <utility>

#include "stats/descriptive.hpp"
#include "stats/trace_ess.hpp"

namespace treeatlas {
namespace {

double common_ones(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b) {
  std::int64_t count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) count += std::popcount(a[i] & b[i]);
  return static_cast<double>(count);
}

/// The median ESS of the events that change in the run or, if none does, its length.
double typical_ess(const RunFrequencies& runs, std::size_t run) {
  std::vector<double> sizes;
  for (std::size_t event = 0; event < runs.ess.rows(); ++event) {
    if (!std::isnan(runs.ess(event, run))) sizes.push_back(runs.ess(event, run));
  }
  std::ranges::sort(sizes);
  return sizes.empty() ? runs.steps[run] : quantile(sizes, 0.5);
}

/// The mean squared correlation within runs between two of the `events`, each pair weighing as the
/// product of their `weights`. That is also about the correlation of their deviations.
double mean_squared_correlation(std::span<const BitTraces> traces, const Matrix& frequencies,
                                std::span<const Index> events, std::span<const double> weights) {
  const auto covariance = [&](Index a, Index b) {
    double sum = 0;
    for (std::size_t run = 0; run < traces.size(); ++run) {
      sum += common_ones(traces[run].events[a], traces[run].events[b]) -
             static_cast<double>(traces[run].steps) * frequencies(a, run) * frequencies(b, run);
    }
    return sum;
  };
  std::vector<double> variances;
  double sum = 0;
  double total = 0;
  for (const Index a : events) {
    const double own = covariance(a, a);
    for (std::size_t i = 0; i < variances.size(); ++i) {
      const double weight = weights[a] * weights[events[i]];
      total += weight;
      // Events that never change within a run may well be one event.
      sum += weight * (own * variances[i] > 0
                           ? std::pow(covariance(a, events[i]), 2) / (own * variances[i])
                           : 1);
    }
    variances.push_back(own);
  }
  return total > 0 ? sum / total : 0;
}

}  // namespace

double p_value_of_gap(const RunMean& a, const RunMean& b) {
  const double first = a.variance / a.ess;
  const double second = b.variance / b.ess;
  if (a.mean == b.mean) return 1;
  if (first + second == 0) return 0;
  const double share = first / (first + second);
  const double degrees = 1 / (share * share / degrees_of_ess(a.ess) +
                              (1 - share) * (1 - share) / degrees_of_ess(b.ess));
  const double t_squared = std::pow(a.mean - b.mean, 2) / (first + second);
  // Values so large that their squares overflow can be told nothing of.
  if (std::isnan(degrees + t_squared)) return 1;
  return boost::math::ibeta(degrees / 2, 0.5, degrees / (degrees + t_squared));
}

RunFrequencies frequencies_of(std::span<const BitTraces> runs, const Context& context) {
  const std::size_t events = runs.front().events.size();
  RunFrequencies found{Matrix(events, runs.size()), Matrix(events, runs.size())};
  for (const BitTraces& run : runs) found.steps.push_back(static_cast<double>(run.steps));
  parallel_for(context, events, [&](std::size_t event) {
    for (std::size_t run = 0; run < runs.size(); ++run) {
      const std::vector<std::uint64_t>& bits = runs[run].events[event];
      found.frequencies(event, run) = common_ones(bits, bits) / found.steps[run];
      found.ess(event, run) = trace_ess(bits, runs[run].steps);
    }
  });
  return found;
}

bool is_uncertain(std::span<const double> frequencies) {
  constexpr double kRare = 0.1;
  const auto [lowest, highest] = std::ranges::minmax(frequencies);
  return highest >= kRare && lowest <= 1 - kRare;
}

FrequencyChance::FrequencyChance(RunFrequencies runs) : runs_(std::move(runs)) {
  const std::size_t count = runs_.steps.size();
  const double pairs = static_cast<double>(count * (count - 1)) / 2;
  std::vector<double> typical(count);
  for (std::size_t run = 0; run < count; ++run) typical[run] = typical_ess(runs_, run);
  for (std::size_t event = 0; event < runs_.ess.rows(); ++event) {
    if (is_uncertain(runs_.frequencies.row(event))) tests_ += pairs;
    // An event that never changes in a run would mix there as it does in the other runs. If it
    // changes in none, there is only the run's other events to go by.
    const std::span<double> ess = runs_.ess.row(event);
    std::vector<double> times;
    for (std::size_t run = 0; run < count; ++run) {
      if (!std::isnan(ess[run])) times.push_back(runs_.steps[run] / ess[run]);
    }
    for (std::size_t run = 0; run < count; ++run) {
      if (std::isnan(ess[run]))
        ess[run] = times.empty() ? typical[run] : runs_.steps[run] / mean_of(times);
    }
  }
}

bool FrequencyChance::differs(std::size_t event, std::size_t a, std::size_t b) const {
  const std::span<const double> shares = runs_.frequencies.row(event);
  const std::span<const double> ess = runs_.ess.row(event);
  const double level = kFalseDisagreement / std::max(tests_, 1.0);
  const double pooled =
      std::lerp(shares[a], shares[b], runs_.steps[b] / (runs_.steps[a] + runs_.steps[b]));
  // Always in one run and never in the other has an exact chance, with no variance to estimate.
  if (std::abs(shares[a] - shares[b]) == 1) {
    return 2 * std::exp(std::log(pooled) * ess[shares[a] == 1 ? a : b] +
                        std::log1p(-pooled) * ess[shares[a] == 1 ? b : a]) <
           level;
  }
  const double variance = pooled * (1 - pooled);
  return p_value_of_gap({shares[a], variance, ess[a]}, {shares[b], variance, ess[b]}) < level;
}

double FrequencyChance::most_mean_deviation(std::span<const BitTraces> traces) const {
  constexpr std::size_t kMostCorrelated = 150;
  const std::size_t events = runs_.ess.rows();
  const auto count = static_cast<double>(traces.size());
  std::vector<double> errors(events);
  std::vector<Index> varying;
  double sum = 0;
  double squares = 0;
  double noise = 0;
  for (Index event = 0; event < events; ++event) {
    const double pooled = mean_of(runs_.frequencies.row(event));
    double variance = 0;
    double degrees = 0;
    for (const double ess : runs_.ess.row(event)) {
      variance += pooled * (1 - pooled) / ess / count;
      degrees += degrees_of_ess(ess);
    }
    if (!(variance > 0)) continue;
    varying.push_back(event);
    sum += errors[event] = std::sqrt(variance);
    squares += variance;
    noise += errors[event] / (2 * degrees);
  }
  if (varying.empty()) return 0;
  std::vector<Index> sample(std::min(varying.size(), kMostCorrelated));
  for (std::size_t i = 0; i < sample.size(); ++i)
    sample[i] = varying[i * varying.size() / sample.size()];
  const double together = mean_squared_correlation(traces, runs_.frequencies, sample, errors);
  // The mean of the standard deviation of so many standard normal values.
  const double unit =
      std::sqrt(2 / (count - 1)) / boost::math::tgamma_delta_ratio((count - 1) / 2, 0.5);
  // The mean deviation is taken to have a gamma distribution. Its variance, relative to the square
  // of its mean, comes from the frequencies and from the estimates of their ESS.
  const double relative =
      (1 / (unit * unit) - 1) * std::lerp(squares / (sum * sum), 1.0, together) + noise / sum;
  return unit * sum / static_cast<double>(events) * relative *
         boost::math::gamma_q_inv(1 / relative, kFalseDisagreement);
}

}  // namespace treeatlas
