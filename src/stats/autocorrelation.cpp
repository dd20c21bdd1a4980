#include "treeatlas/stats/autocorrelation.hpp"

#include <cmath>

namespace treeatlas {

std::vector<double> autocorrelations(const Matrix& distances, std::span<const Index> chain) {
  constexpr std::size_t kFewestPairs = 6;
  const std::size_t size = chain.size();
  const auto square = [&](std::size_t i, std::size_t j) {
    return std::pow(distances(chain[i], chain[j]), 2);
  };
  // The summed squares among the first m points, and among the last m.
  std::vector<double> first(size + 1);
  std::vector<double> last(size + 1);
  for (std::size_t m = 1; m <= size; ++m) {
    first[m] = first[m - 1];
    last[m] = last[m - 1];
    for (std::size_t i = 0; i + 1 < m; ++i) {
      first[m] += square(m - 1, i);
      last[m] += square(size - m, size - 1 - i);
    }
  }
  std::vector<double> found{1};
  for (std::size_t lag = 1; lag + kFewestPairs <= size; ++lag) {
    const std::size_t m = size - lag;
    const double early = first[m] / static_cast<double>(m * (m - 1));
    const double late = last[m] / static_cast<double>(m * (m - 1));
    double apart = 0;
    for (std::size_t i = 0; i < m; ++i) apart += square(i, i + lag) / static_cast<double>(m);
    found.push_back(early * late == 0 ? 1 : (early + late - apart) / (2 * std::sqrt(early * late)));
    if (lag % 2 == 1 && lag > 1 && found[lag - 1] + found[lag] < 0) {
      found.resize(lag - 1);
      break;
    }
  }
  return found;
}

std::size_t independence_lag(const Matrix& distances, std::span<const Index> chain) {
  constexpr double kHarmless = 0.05;
  const std::vector<double> found = autocorrelations(distances, chain);
  for (std::size_t lag = 1;; ++lag) {
    double added = 0;
    for (std::size_t multiple = lag; multiple < found.size(); multiple += lag)
      added += 2 * found[multiple];
    // A short chain understates its own autocorrelation, hence the half as much again.
    if (added < kHarmless) return lag + lag / 2;
  }
}

}  // namespace treeatlas
