#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "commands/explore/genome.hpp"
#include "commands/explore/page_conflicts.hpp"
#include "present/figure_parts.hpp"
#include "present/tiny_figures.hpp"
#include "treeatlas/analysis/explore.hpp"

namespace treeatlas {
namespace {

Figure map_figure(const Exploration& result) {
  Figure figure = empty_map(result.map, "map",
                            fmt::format("Map of {} distances ({})", result.options.metric.name,
                                        name_of(result.options.map)));
  const std::vector<std::string> meanings = axis_meanings(result);
  if (!meanings.empty() && !meanings[0].empty()) {
    // The axis has no room for both its meaning and the map's quality.
    figure.x_title = "Axis 1: " + meanings[0];
    const MapScore& score = result.map.score_in(2);
    figure.title =
        fmt::format("{} of {}: trustworthiness {:.3f}, continuity {:.3f}{}",
                    name_of(result.options.map), result.options.metric.name, score.trustworthiness,
                    score.continuity, score.is_trustworthy() ? "" : "; it misleads");
  }
  if (meanings.size() > 1 && !meanings[1].empty()) figure.y_title = "Axis 2: " + meanings[1];
  const auto [least, most] = std::ranges::minmax(result.shares);
  const std::vector<std::string> names = cluster_groups(result).names;
  for (Index turn = 1; turn <= names.size() + 1; ++turn) {
    const auto label = static_cast<Index>(turn % (names.size() + 1));
    Series series{label == 0 ? "outliers" : (names.size() > 1 ? names[label - 1] : ""),
                  label == 0 ? Kind::kCrosses : Kind::kPoints, static_cast<int>(label), 0.75};
    for (Index point = 0; point < result.labels.size(); ++point) {
      if (result.labels[point] != label) continue;
      add_point(series, result.map, point);
      series.sizes.push_back(
          6 + (most > least ? 20 * std::sqrt((result.shares[point] - least) / (most - least)) : 0));
    }
    if (!series.x.empty()) figure.series.push_back(std::move(series));
  }
  return figure;
}

Figure search_figure(const ClusterSearch& search) {
  Figure figure{"clusterings", "Every clustering tried",
                "The mean silhouette of each. Clusters are accepted above the dashed line; gaps "
                "are clusterings with a tiny cluster.",
                "Clusters", "Mean silhouette"};
  for (const ClusterTrial& trial : search.trials) {
    const auto method = static_cast<std::size_t>(trial.method);
    if (method == figure.series.size())
      figure.series.push_back({name_of(trial.method), Kind::kLine, static_cast<int>(method + 1)});
    figure.series[method].add(static_cast<double>(trial.k),
                              trial.admissible ? trial.silhouette : kNA);
    figure.series[method].sizes.push_back(6);
  }
  figure.series.push_back(dashes(2, 0.5, static_cast<double>(search.trials.back().k), 0.5));
  return figure;
}

Figure silhouette_figure(const Exploration& result) {
  constexpr std::size_t kMostSteps = 400;
  Figure figure{"silhouettes", "How well each tree fits its cluster",
                "Distinct trees, best first. Near 1, a tree is far closer to its own cluster than "
                "to the next; below 0 it is not.",
                result.sampling ? "Sampled trees" : "Distinct trees", "Silhouette"};
  double start = 0;
  for (Index label = 1; label <= result.clusters.size(); ++label) {
    std::vector<double> own;
    for (std::size_t point = 0; point < result.labels.size(); ++point) {
      if (result.labels[point] == label && !std::isnan(result.silhouettes[point]))
        own.push_back(result.silhouettes[point]);
    }
    // A sample may hold no tree of a small camp.
    if (own.empty()) continue;
    std::ranges::sort(own, std::greater());
    Series area{
        fmt::format("cluster {}", label), Kind::kArea, static_cast<int>(label), 0.8, {start}, {0}};
    for (std::size_t i = 0; i < own.size(); i += own.size() / kMostSteps + 1)
      area.add(start + static_cast<double>(i), own[i]);
    start += static_cast<double>(own.size());
    area.add(start, own.back());
    area.add(start, 0);
    figure.series.push_back(std::move(area));
  }
  return figure;
}

}  // namespace

std::vector<Figure> figures(const Exploration& result) {
  std::vector<Figure> all{map_figure(result)};
  all.append_range(genome_figures(result));
  const TreeGroups groups = cluster_groups(result);
  add_tiny_figures(all, {result.trees, result.options.metric, groups.names, groups.of_tree});
  add_diagnostics(all, result.map);
  if (!result.structure.search.trials.empty())
    all.push_back(search_figure(result.structure.search));
  if (result.clusters.size() > 1) all.push_back(silhouette_figure(result));
  return all;
}

}  // namespace treeatlas
