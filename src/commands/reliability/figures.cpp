// The curves of `reliability` for a list of rates.

#include <fmt/core.h>

#include <cmath>

#include "commands/reliability/date_errors.hpp"
#include "treeatlas/analysis/reliability.hpp"

namespace treeatlas {
namespace {

/// A line through a value for each rate, on a logarithmic axis, with the rates written beside it.
template <typename Value>
Figure against_rate(Figure figure, std::span<const ExpectedErrors> rates, const Value& value) {
  constexpr std::size_t kMostLabelled = 12;
  constexpr double kPointSize = 7;
  figure.x_title = "Mutations between two typical leaves (mu), as a power of ten";
  Series line{.kind = Series::Kind::kLine, .colour = 1};
  for (const ExpectedErrors& rate : rates) {
    line.add(std::log10(rate.mu), std::invoke(value, rate));
    line.labels.push_back(fmt::format("mu = {:g}", rate.mu));
    line.sizes.push_back(kPointSize);
    if (rates.size() <= kMostLabelled)
      figure.notes.push_back({line.x.back(), line.y.back(), fmt::format("{:g}", rate.mu), true});
  }
  figure.series.push_back(std::move(line));
  return figure;
}

Figure date_errors_by_rate(std::span<const ExpectedErrors> rates) {
  Figure figure{"dates", "Error of a date, by rate",
                "For two leaves. A date t that is rebuilt as h has the error (h - t) / sqrt(t).",
                "Error", "Density"};
  for (const ExpectedErrors& rate : rates) {
    TwoLeafErrors curve = two_leaf_errors(rate.mu);
    figure.series.push_back({.name = fmt::format("mu = {:g}", rate.mu),
                             .kind = Series::Kind::kLine,
                             .colour = static_cast<int>(figure.series.size() + 1),
                             .x = std::move(curve.errors),
                             .y = std::move(curve.densities)});
  }
  return figure;
}

}  // namespace

std::vector<Figure> figures(const Reliability& result) {
  if (result.rates.empty()) return {};
  const std::size_t leaves = result.model.leaves;
  return {against_rate({.name = "clades",
                        .title = fmt::format("Wrong clades among {} leaves, by rate", leaves),
                        .caption = "The mean over genealogies of the coalescent, rebuilt by UPGMA.",
                        .y_title = fmt::format("Wrong clades, of {}", leaves - 2)},
                       result.rates,
                       [](const ExpectedErrors& rate) { return rate.symmetric_difference / 2; }),
          against_rate({.name = "triples",
                        .title = "Wrong topology of three leaves, by rate",
                        .caption = "Exact, under the coalescent.",
                        .y_title = "Probability"},
                       result.rates, &ExpectedErrors::p_wrong),
          date_errors_by_rate(result.rates)};
}

}  // namespace treeatlas
