#include "stats/autocorrelation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numeric/lagged_products.hpp"
#include "stats/descriptive.hpp"
#include "stats/serial_dependence.hpp"

namespace treeatlas {
namespace {

class Stored final : public Distances {
 public:
  explicit Stored(const Matrix& matrix) : matrix_(matrix) {}

  std::size_t size() const override { return matrix_.rows(); }
  void fill(const Tile& tile) const override { tile.fill_with(matrix_); }

 private:
  const Matrix& matrix_;
};

/// 1, `at_lag(1)`, `at_lag(2)`... for a chain of `size`, up to the first negative pair.
template <typename AtLag>
std::vector<double> initial_positive(std::size_t size, const AtLag& at_lag) {
  constexpr std::size_t kFewestPairs = 6;
  std::vector<double> found{1};
  for (std::size_t lag = 1; lag + kFewestPairs <= size; ++lag) {
    found.push_back(at_lag(lag));
    if (lag % 2 == 1 && lag > 1 && found[lag - 1] + found[lag] < 0) {
      found.resize(lag - 1);
      break;
    }
  }
  return found;
}

double ess_from(std::span<const double> correlations, std::size_t size) {
  double total = 0;
  double pair = INFINITY;
  for (std::size_t lag = 1; lag < correlations.size(); lag += 2) {
    pair = std::min(pair, correlations[lag - 1] + correlations[lag]);
    total += pair;
  }
  const double inflation = 2 * total - 1;
  return static_cast<double>(size) / (inflation > 0 ? inflation : 1);
}

}  // namespace

std::vector<double> autocorrelations(const ChainSquares& squares) {
  const std::size_t size = squares.by_lag.size();
  // The summed squares among the first m points, and among the last m.
  std::vector<double> first(size + 1);
  std::vector<double> last(size + 1);
  std::partial_sum(squares.earlier.begin(), squares.earlier.end(), first.begin() + 1);
  std::partial_sum(squares.later.rbegin(), squares.later.rend(), last.begin() + 1);
  return initial_positive(size, [&](std::size_t lag) {
    const std::size_t m = size - lag;
    const double early = first[m] / static_cast<double>(m * (m - 1));
    const double late = last[m] / static_cast<double>(m * (m - 1));
    const double apart = squares.by_lag[lag] / static_cast<double>(m);
    return early * late == 0 ? 1 : (early + late - apart) / (2 * std::sqrt(early * late));
  });
}

std::vector<double> autocorrelations(const Matrix& distances, std::span<const Index> chain,
                                     const Context& context) {
  return autocorrelations(chain_squares(Stored(distances), chain, 1, context.serial()));
}

double frechet_ess(const ChainSquares& squares) {
  if (std::ranges::all_of(squares.by_lag, [](double sum) { return sum == 0; })) return 1;
  return ess_from(autocorrelations(squares), squares.by_lag.size());
}

double effective_size(std::span<const double> series) {
  if (std::ranges::all_of(series, [&](double value) { return value == series.front(); })) return 1;
  std::vector<double> centred(series.begin(), series.end());
  subtract_mean(centred);
  const std::vector<double> products = lagged_products(centred);
  const auto at_lag = [&](std::size_t lag) { return products[lag] / products[0]; };
  return ess_from(initial_positive(series.size(), at_lag), series.size());
}

std::size_t independence_lag(const Matrix& distances, std::span<const Index> chain,
                             const Context& context) {
  return harmless_lag(autocorrelations(distances, chain, context));
}

}  // namespace treeatlas
