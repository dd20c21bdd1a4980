#include "stats/three_ways.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

#include "stats/autocorrelation.hpp"

namespace treeatlas {
namespace {

/// Boost otherwise works in long doubles, which is several times slower.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

double sum_of_three(const ThreeCounts& counts) { return counts[0] + counts[1] + counts[2]; }

}  // namespace

double local_posterior(const ThreeCounts& counts) {
  const double genes = sum_of_three(counts);
  if (!(genes > 0)) return kNA;
  ThreeCounts logs{};
  for (std::size_t i = 0; i < 3; ++i) {
    const double a = counts[i] + 1;
    const double b = genes - counts[i] + 1;
    // The tail underflows only for an arrangement that is negligible beside the commonest.
    logs[i] = counts[i] * std::numbers::ln2 + boost::math::lgamma(a, InDoubles()) +
              boost::math::lgamma(b, InDoubles()) +
              std::log(boost::math::ibetac(a, b, 1.0 / 3, InDoubles()));
  }
  const double most = std::ranges::max(logs);
  for (double& log : logs) log = std::exp(log - most);
  return logs[0] / sum_of_three(logs);
}

double coalescent_length(const ThreeCounts& counts) {
  const double genes = sum_of_three(counts);
  if (!(genes > 0)) return kNA;
  return std::max(0.0, -std::log(1.5 * (1 - counts[0] / (genes + 1))));
}

double polytomy_p_value(const ThreeCounts& counts) {
  // Five are then expected for each. A sum of shares may be rounded to just above a whole number.
  constexpr double kTooFew = 15 + 1e-9;
  const double third = sum_of_three(counts) / 3;
  if (!(3 * third > kTooFew)) return kNA;
  double statistic = 0;
  for (const double count : counts) statistic += (count - third) * (count - third) / third;
  return std::exp(-statistic / 2);
}

double unequal_p_value(double one, double other) {
  if (one == other) return 1;
  const auto [fewer, more] = std::minmax(one, other);
  return std::min(1.0, 2 * boost::math::ibeta(more, fewer + 1, 0.5, InDoubles()));
}

double internode_certainty(double split, double conflict) {
  if (!(split + conflict > 0)) return kNA;
  const auto bits = [&](double count) {
    return count > 0 ? count / (split + conflict) * std::log2(count / (split + conflict)) : 0;
  };
  const double certainty = 1 + bits(split) + bits(conflict);
  return conflict > split ? -certainty : certainty;
}

double neighbours_alike_p_value(std::span<const std::uint8_t> outcomes) {
  ThreeCounts counts{};
  ThreeCounts repeats{};
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i] > 2) continue;
    ++counts[outcomes[i]];
    repeats[outcomes[i]] += i > 0 && outcomes[i] == outcomes[i - 1] ? 1 : 0;
  }
  // The repeats of each outcome vary less than a Poisson count with their mean would.
  double least = 1;
  for (std::size_t i = 0; i < 3; ++i) {
    const double expected = counts[i] * (counts[i] - 1) / static_cast<double>(outcomes.size());
    if (repeats[i] > expected)
      least = std::min(least, boost::math::gamma_p(repeats[i], expected, InDoubles()));
  }
  return std::min(1.0, 3 * least);
}

double dependent_run(std::span<const std::uint8_t> outcomes, const ThreeCounts& scores) {
  std::vector<double> series;
  series.reserve(outcomes.size());
  for (const std::uint8_t outcome : outcomes) series.push_back(outcome > 2 ? 0 : scores[outcome]);
  if (std::ranges::adjacent_find(series, std::not_equal_to()) == series.end()) return 1;
  return std::max(1.0, static_cast<double>(series.size()) / effective_size(series));
}

}  // namespace treeatlas
