#include "commands/reliability/date_errors.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "genealogy/exact_errors.hpp"

namespace treeatlas {
namespace {

/// Evenly spaced errors, out to several standard deviations on each side of 0.
std::vector<double> error_grid(double mu, double deviations, int steps) {
  const double reach = deviations / std::sqrt(std::max(mu, 1.0));
  std::vector<double> errors;
  for (int step = -steps; step <= steps; ++step) errors.push_back(reach * step / steps);
  return errors;
}

}  // namespace

TwoLeafErrors two_leaf_errors(double mu) {
  constexpr std::uint64_t kResolution = 500;
  TwoLeafErrors curve{error_grid(mu, 5, 100), {}};
  for (const double error : curve.errors)
    curve.densities.push_back(two_leaf_density(mu, error, kResolution));
  return curve;
}

Table table_of(const TwoLeafErrors& curve) {
  Table table;
  table.add("error", curve.errors);
  table.add("density", curve.densities);
  return table;
}

Table three_leaf_table(double mu, const Context& context) {
  constexpr std::uint64_t kResolution = 16;
  const ThreeLeafDensity density(mu, kResolution);
  const std::vector<double> errors = error_grid(mu, 3, 20);
  const auto cherry = [&](std::size_t i) { return errors[i / errors.size()]; };
  const auto root = [&](std::size_t i) { return errors[i % errors.size()]; };
  std::vector<double> values(errors.size() * errors.size());
  parallel_for(context, values.size(),
               [&](std::size_t i) { values[i] = density(cherry(i), root(i)); });
  Table table;
  table.add("cherry_error", values.size(), cherry);
  table.add("root_error", values.size(), root);
  table.add("approximate_density", values);
  return table;
}

}  // namespace treeatlas
