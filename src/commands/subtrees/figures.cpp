// The figures of seasons and of matched clouds.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/subtrees/parts.hpp"
#include "present/figure_parts.hpp"
#include "present/histogram.hpp"
#include "present/tiny_figures.hpp"

namespace treeatlas {
namespace {

const Table::Numbers* numbers_in(const Table& table, std::string_view name) {
  const auto column = std::ranges::find(table.columns(), name, &Table::Column::name);
  return column == table.columns().end() ? nullptr : &std::get<Table::Numbers>(column->cells);
}

Figure variance_figure(const SeasonClouds& clouds, std::span<const double> variances) {
  Series line{.kind = Kind::kLine, .colour = 1};
  Series thin{.name = fmt::format("under {} ways to choose the sequences", kFewChoices),
              .kind = Kind::kCrosses};
  const auto add = [&](Series& series, double x, double y, std::string label, double size) {
    series.add(x, y);
    series.labels.push_back(std::move(label));
    series.sizes.push_back(size);
  };
  for (std::size_t i = 0; i < variances.size(); ++i) {
    const int season = clouds.last_seasons[i];
    if (i > 0 && season > clouds.last_seasons[i - 1] + 1) add(line, kNA, kNA, "", 0);
    add(line, season, variances[i], clouds.clouds[i].name, 8);
    if (clouds.choices[i] < kFewChoices) add(thin, season, variances[i], clouds.clouds[i].name, 11);
  }
  Figure figure{"variance",
                "How varied each window of seasons is",
                "The variance of the small trees that have one sequence from each season of a "
                "window. The line breaks where seasons have no sequences.",
                "Last season of the window",
                fmt::format("Variance under {}", clouds.metric.name),
                false,
                {dashes(line.x.front(), 0, line.x.back(), 0), line}};
  if (!thin.x.empty()) figure.series.push_back(std::move(thin));
  return figure;
}

/// The points' labels, but for those that another point or its label would hide.
std::vector<Figure::Note> names_that_fit(const Series& points) {
  // About the size of a year, as shares of the ranges.
  const double width = 0.08 * (std::ranges::max(points.x) - std::ranges::min(points.x));
  const double height = 0.07 * (std::ranges::max(points.y) - std::ranges::min(points.y));
  std::vector<Figure::Note> notes;
  for (std::size_t i = 0; i < points.x.size(); ++i) {
    const auto is_in_the_way = [&](Index other) {
      const double rise = points.y[other] - points.y[i];
      return std::abs(points.x[other] - points.x[i]) <= width && rise <= height &&
             (rise > 0 || (rise == 0 && other < i));
    };
    if (std::ranges::none_of(all_indices(points.x.size()), is_in_the_way))
      notes.push_back({points.x[i], points.y[i], points.labels[i], true});
  }
  return notes;
}

Figure outcome_figure(const SeasonClouds& clouds, const Table& table) {
  const Table::Numbers& variances = *numbers_in(table, "variance");
  const Table::Numbers& outcomes = *numbers_in(table, "outcome");
  const Table::Numbers& predicted = *numbers_in(table, "predicted");
  Figure figure{"outcome", "Each season's outcome, against the variance before it",
                "Each point is a season, at the variance of the window that ends just before it. "
                "The dashed line is the least-squares fit.",
                "Variance of the window before", "Outcome"};
  Series points{.colour = 1};
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (std::isnan(outcomes[i])) continue;
    points.add(variances[i], outcomes[i]);
    points.labels.push_back(std::to_string(clouds.last_seasons[i] + 1));
  }
  figure.notes = names_that_fit(points);
  give_sizes(points, points.x.size());
  const auto [least, most] = std::ranges::minmax(points.x);
  const auto fit = [&](double variance) {
    return predicted[static_cast<std::size_t>(std::ranges::find(variances, variance) -
                                              variances.begin())];
  };
  figure.series = {dashes(least, fit(least), most, fit(most)), std::move(points)};
  return figure;
}

}  // namespace

std::vector<Figure> season_figures(const SeasonClouds& clouds, const Table& table) {
  std::vector<Figure> all{variance_figure(clouds, *numbers_in(table, "variance"))};
  if (numbers_in(table, "outcome") != nullptr) all.push_back(outcome_figure(clouds, table));
  const TreeSet trees = trees_of(clouds);
  ColouredTrees coloured{.trees = trees, .metric = clouds.metric, .are_in_order = true};
  for (const Cloud& cloud : clouds.clouds) {
    coloured.groups.insert(coloured.groups.end(), cloud.trees.size(),
                           static_cast<Index>(coloured.names.size()));
    coloured.names.push_back(cloud.name);
  }
  for (std::optional<Figure> figure : {shape_figure(coloured), tetrahedron_figure(coloured)}) {
    if (!figure) continue;
    figure->caption += " The leaves are a window's seasons, from 1 for the oldest.";
    all.push_back(*std::move(figure));
  }
  return all;
}

Figure match_figure(const Table& distributions) {
  const Table::Numbers& k = *numbers_in(distributions, "k");
  const Table::Numbers& from = *numbers_in(distributions, "from");
  const Table::Numbers& to = *numbers_in(distributions, "to");
  const Table::Numbers& share = *numbers_in(distributions, "share");
  Figure figure{"distributions", "Distances between subtrees on the same leaves",
                "A histogram for each size of subtree, over every pair of trees and every set of "
                "leaves that was taken.",
                "Distance", "Share of the pairs of subtrees"};
  for (std::size_t row = 0; row < k.size();) {
    const auto bins = static_cast<std::size_t>(std::ranges::count(k, k[row]));
    // Outlines can be told apart however many overlap.
    Series outline =
        bars(fmt::format("{} leaves", k[row]), static_cast<int>(figure.series.size() + 1),
             from[row], to[row] - from[row], std::span(share).subspan(row, bins));
    outline.kind = Kind::kLine;
    outline.opacity = 1;
    figure.series.push_back(std::move(outline));
    row += bins;
  }
  return figure;
}

}  // namespace treeatlas
