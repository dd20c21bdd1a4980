#include "stats/rank_correlation.hpp"

#include <algorithm>
#include <cmath>

#include "stats/descriptive.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {

std::vector<double> ranks_of(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto tied = std::ranges::equal_range(sorted, value);
    ranks.push_back(static_cast<double>(tied.begin() - sorted.begin()) +
                    static_cast<double>(tied.size()) / 2);
  }
  return ranks;
}

RankCorrelation spearman(std::span<const double> x, std::span<const double> y,
                         std::size_t permutations, std::uint64_t seed) {
  constexpr double kRounding = 1e-12;
  const std::vector<double> first = ranks_of(x);
  std::vector<double> second = ranks_of(y);
  const double rho = correlation(first, second);
  if (std::isnan(rho)) return {};
  RandomStream random(seed, 0);
  double as_large = 1;
  for (std::size_t i = 0; i < permutations; ++i) {
    random.shuffle(std::span(second));
    if (std::abs(correlation(first, second)) >= std::abs(rho) - kRounding) ++as_large;
  }
  return {rho, as_large / static_cast<double>(permutations + 1)};
}

}  // namespace treeatlas
