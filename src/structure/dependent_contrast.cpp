#include "structure/dependent_contrast.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <vector>

#include "numeric/lagged_products.hpp"

namespace treeatlas {
namespace {

double contrast_cell_term(double observed, double expected) {
  return observed > 0 && expected > 0 ? observed * std::log(observed / expected) : 0;
}

struct SeriesDependence {
  /// How many times the contrast's variance exceeds that among independent trees.
  double inflation = 1;
  /// How many neighbouring trees are worth one independent one.
  double run = 1;
};

/// The lags count until two in a row sum to nothing (Geyer 1992); later ones are noise.
/// `other` has the contrast's lagged products.
SeriesDependence dependence_of_series(std::span<const double> residuals,
                                      std::span<const double> other) {
  const std::vector<double> own = lagged_products(residuals);
  constexpr double kNoVariance = 1e-9;
  if (own[0] < kNoVariance) return {};

  SeriesDependence sums{-1, -1};
  for (std::size_t lag = 0; lag + 1 < own.size() && own[lag] + own[lag + 1] > 0; lag += 2) {
    sums.run += 2 * (own[lag] + own[lag + 1]) / own[0];
    sums.inflation +=
        2 * (own[lag] * other[lag] + own[lag + 1] * other[lag + 1]) / (own[0] * other[0]);
  }
  return {std::max(1.0, sums.inflation), std::max(1.0, sums.run)};
}

/// That of a Markov chain which gains and loses the split as often as the series does.
SeriesDependence dependence_of_markov_chain(std::span<const ContrastPoint> series,
                                            std::span<const double> contrast_products) {
  const auto size = static_cast<double>(series.size());
  const double f =
      static_cast<double>(std::ranges::count(series, true, &ContrastPoint::has_split)) / size;
  double changes = 0;
  for (std::size_t i = 1; i < series.size(); ++i)
    changes += series[i].has_split != series[i - 1].has_split ? 1 : 0;
  const double stays = std::max(0.0, 1 - changes / (2 * f * (1 - f) * size));
  SeriesDependence dependence{.run = (1 + stays) / (1 - stays)};
  constexpr double kNegligible = 1e-9;
  double correlation = stays;
  for (std::size_t lag = 1; lag < series.size() && correlation > kNegligible; ++lag) {
    dependence.inflation += 2 * correlation * contrast_products[lag] / contrast_products[0];
    correlation *= stays;
  }
  return dependence;
}

}  // namespace

double contrast_statistic(SplitShare inside, SplitShare outside) {
  const double common = (inside.having + outside.having) / (inside.all + outside.all);
  const double shift = std::clamp(inside.having - common * inside.all, -0.5, 0.5);
  inside.having -= shift;
  outside.having += shift;
  double sum = 0;
  for (const SplitShare& side : {inside, outside}) {
    sum += contrast_cell_term(side.having, common * side.all) +
           contrast_cell_term(side.all - side.having, (1 - common) * side.all);
  }
  return std::max(0.0, 2 * sum);
}

double dependent_contrast_p_value(std::span<const ContrastPoint> series, bool was_searched) {
  SplitShare inside;
  SplitShare outside;
  for (const ContrastPoint& point : series)
    (point.is_inside ? inside : outside) += {point.weight, point.has_split ? point.weight : 0};
  const double picked = inside.all / (inside.all + outside.all);
  std::vector<double> residuals;
  std::vector<double> contrast;
  residuals.reserve(series.size());
  contrast.reserve(series.size());
  for (const ContrastPoint& point : series) {
    residuals.push_back((point.has_split ? 1 : 0) -
                        (point.is_inside ? inside : outside).frequency());
    contrast.push_back((point.is_inside ? 1 : 0) - picked);
  }
  const std::vector<double> products = lagged_products(contrast);
  const SeriesDependence measured = dependence_of_series(residuals, products);
  const SeriesDependence least =
      was_searched ? dependence_of_markov_chain(series, products) : measured;
  const double inflation = std::max(measured.inflation, least.inflation);
  const double run = std::max(measured.run, least.run);
  const double statistic =
      contrast_statistic({inside.all / inflation, inside.having / inflation},
                         {outside.all / inflation, outside.having / inflation});
  const double freedom = std::max(1.0, static_cast<double>(series.size()) / (2 * run));
  return 2 * cdf(complement(boost::math::students_t(freedom), std::sqrt(statistic)));
}

}  // namespace treeatlas
