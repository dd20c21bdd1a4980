#include "stats/proportions.hpp"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

namespace treeatlas {

double fisher_p_value(double hits, double trials, double other_hits, double other_trials) {
  constexpr double kNegligible = 1e-12;
  const auto log_choose = [](double n, double k) {
    using boost::math::lgamma;
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);
  };
  double term = std::exp(log_choose(trials, hits) + log_choose(other_trials, other_hits) -
                         log_choose(trials + other_trials, hits + other_hits));
  double sum = 0;
  while (term > kNegligible * sum) {
    sum += term;
    term *= (trials - hits) * other_hits / ((hits + 1) * (other_trials - other_hits + 1));
    ++hits;
    --other_hits;
  }
  return std::min(sum, 1.0);
}

double largest_discovery(std::vector<double> p_values, double rate) {
  std::ranges::sort(p_values);
  for (std::size_t rank = p_values.size(); rank > 0; --rank) {
    const double allowed = rate * static_cast<double>(rank) / static_cast<double>(p_values.size());
    if (p_values[rank - 1] <= allowed) return p_values[rank - 1];
  }
  return 0;
}

}  // namespace treeatlas
