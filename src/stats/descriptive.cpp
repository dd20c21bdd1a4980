#include "stats/descriptive.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace treeatlas {

double quantile(std::span<const double> sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - static_cast<double>(below));
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double standard_error(std::span<const double> values) {
  if (values.size() < 2) return kNA;
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / static_cast<double>(values.size() * (values.size() - 1)));
}

double standard_error(std::span<const double> values, std::span<const Index> units) {
  const double mean = mean_of(values);
  std::vector<double> sums(std::ranges::max(units) + 1);
  for (std::size_t i = 0; i < values.size(); ++i) sums[units[i]] += values[i] - mean;
  return standard_error(sums) * static_cast<double>(sums.size()) /
         static_cast<double>(values.size());
}

void subtract_mean(std::span<double> values) {
  const double mean = mean_of(values);
  for (double& value : values) value -= mean;
}

Line fit_line(std::span<const double> x, std::span<const double> y) {
  const double mean_x = mean_of(x);
  const double mean_y = mean_of(y);
  double xx = 0;
  double yy = 0;
  double xy = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    xx += (x[i] - mean_x) * (x[i] - mean_x);
    yy += (y[i] - mean_y) * (y[i] - mean_y);
    xy += (x[i] - mean_x) * (y[i] - mean_y);
  }
  if (xx == 0) return {};
  return {xy / xx, mean_y - xy / xx * mean_x, yy > 0 ? xy / std::sqrt(xx * yy) : kNA};
}

std::vector<double> adjusted_r_squared(const Matrix& axes, std::span<const double> y) {
  constexpr double kDependent = 1e-16;
  const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  std::vector<Index> known = all_indices(y.size());
  std::erase_if(known, [&](Index i) { return std::isnan(y[i]); });
  const auto centred = [&](std::span<const double> values) {
    std::vector<double> kept;
    for (const Index i : known) kept.push_back(values[i] - values[known.front()]);
    subtract_mean(kept);
    return kept;
  };
  std::vector<double> found(axes.rows(), kNA);
  const std::vector<double> target = centred(y);
  const double total = dot(target, target);
  // Each axis is made orthogonal to those before it, and then adds its own share.
  std::vector<std::vector<double>> basis;
  double explained = 0;
  for (std::size_t axis = 0; axis < axes.rows() && axis + 2 < known.size() && total > 0; ++axis) {
    std::vector<double> own = centred(axes.row(axis));
    const double before = dot(own, own);
    for (const std::vector<double>& earlier : basis) {
      const double along = dot(own, earlier) / dot(earlier, earlier);
      for (std::size_t i = 0; i < own.size(); ++i) own[i] -= along * earlier[i];
    }
    if (dot(own, own) > kDependent * before) {
      explained += std::pow(dot(own, target), 2) / dot(own, own);
      basis.push_back(std::move(own));
    }
    found[axis] = 1 - std::max(0.0, 1 - explained / total) * static_cast<double>(known.size() - 1) /
                          static_cast<double>(known.size() - 1 - basis.size());
  }
  return found;
}

}  // namespace treeatlas
