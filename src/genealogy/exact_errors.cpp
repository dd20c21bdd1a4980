#include "genealogy/exact_errors.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/quadrature/gauss.hpp>
#include <cmath>

namespace treeatlas {
namespace {

/// `std::lgamma` writes a global.
double log_factorial(double count) { return boost::math::lgamma(count + 1); }

double log_poisson(double count, double log_factorial, double mean) {
  return count * std::log(mean) - mean - log_factorial;
}

/// The chance of a wrong topology if the true cherry is of this age.
double wrong_at(double mu, double age) {
  const double mean = mu * age / 2;
  const double reach = 12 * std::sqrt(mean) + 30;
  const auto least = static_cast<std::int64_t>(std::max(0.0, mean - reach));
  const auto start = static_cast<double>(least);
  // The chances that a branch of the cherry carries c mutations or fewer, and that the rest does c.
  double equal = std::exp(log_poisson(start, log_factorial(start), mean));
  double fewer = 0;
  double rest = 0;
  double wrong = 0;
  for (std::int64_t c = least; static_cast<double>(c) <= mean + reach; ++c) {
    rest = (mu * rest + equal) / (1 + mu);
    wrong += rest * (1 - fewer * fewer - fewer * equal - equal * equal / 3);
    fewer += equal;
    equal *= mean / static_cast<double>(c + 1);
  }
  return wrong;
}

/// The time t for which (`rebuilt` - t) / sqrt(t) is the `error`.
double true_time(double rebuilt, double error) {
  const double root = (std::sqrt(error * error + 4 * rebuilt) - error) / 2;
  return root * root;
}

double jacobian(double rebuilt, double time) {
  return 2 * time * std::sqrt(time) / (rebuilt + time);
}

/// Calls `visit(count, weight)` for counts from 0 to `end`.
template <typename Visit>
void for_each_count(double end, std::uint64_t resolution, const Visit& visit) {
  std::uint64_t last_step = 1;
  for (std::uint64_t count = 0; static_cast<double>(count) <= end; count += last_step) {
    const std::uint64_t step = 1 + count / resolution;
    visit(static_cast<double>(count), static_cast<double>(last_step + step) / 2);
    last_step = step;
  }
}

/// The chance that UPGMA joins a cherry whose two branches share k mutations, if the rest of the
/// tree has c, which is at least half as many.
double right_chance(double k, double c) {
  if (c > k) return 1;
  const boost::math::binomial_distribution<> branch(k, 0.5);
  return 2 * c == k ? pdf(branch, c) / 3 : cdf(branch, c) - cdf(branch, k - c);
}

}  // namespace

double wrong_topology_chance(double mu) {
  constexpr int kPanels = 12;
  // In the square root of the age the integrand is smooth, with detail near 1 / sqrt(mu).
  const auto integrand = [mu](double s) {
    return 6 * s * std::exp(-3 * s * s) * wrong_at(mu, s * s);
  };
  double chance = 0;
  for (int panel = 0; panel < kPanels; ++panel) {
    const double end = std::ldexp(3.5, -panel);
    chance += boost::math::quadrature::gauss<double, 20>::integrate(
        integrand, panel + 1 < kPanels ? end / 2 : 0, end);
  }
  return chance;
}

double two_leaf_density(double mu, double error, std::uint64_t resolution) {
  double density = 0;
  for_each_count(45 * (mu + 1) + 50, resolution, [&](double k, double weight) {
    const double t = true_time(k / mu, error);
    if (t > 0)
      density +=
          weight * std::exp(log_poisson(k, log_factorial(k), mu * t) - t) * jacobian(k / mu, t);
  });
  return density;
}

ThreeLeafDensity::ThreeLeafDensity(double mu, std::uint64_t resolution) : mu_(mu) {
  for_each_count(30 * (mu + 1), resolution, [&](double k, double cherry_weight) {
    cherries_.push_back({{k, log_factorial(k), cherry_weight}, {}});
    for_each_count(60 * (mu + 1), resolution, [&](double lead, double weight) {
      const double c = std::ceil(k / 2) + lead;
      cherries_.back().rest.push_back({c, log_factorial(c), weight * right_chance(k, c)});
    });
  });
}

double ThreeLeafDensity::operator()(double cherry_error, double root_error) const {
  double density = 0;
  for (const auto& [k, rest] : cherries_) {
    const double t = true_time(k.count / mu_, cherry_error);
    if (t == 0) continue;
    double sum = 0;
    for (const Term& c : rest) {
      const double rebuilt = (k.count / 2 + c.count) / mu_;
      const double root = true_time(rebuilt, root_error);
      if (root <= t) continue;
      sum += c.weight * jacobian(rebuilt, root) *
             std::exp(log_poisson(c.count, c.log_factorial, mu_ * (root - t / 2)) - root);
    }
    density += 3 * sum * k.weight * jacobian(k.count / mu_, t) *
               std::exp(log_poisson(k.count, k.log_factorial, mu_ * t) - 2 * t);
  }
  return density;
}

}  // namespace treeatlas
