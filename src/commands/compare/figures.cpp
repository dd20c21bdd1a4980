#include <fmt/format.h>

#include <algorithm>

#include "present/figure_parts.hpp"
#include "treeatlas/analysis/compare.hpp"

namespace treeatlas {
namespace {

Series steps(std::string name, int colour, double from, double width,
             std::span<const double> heights) {
  Series area{std::move(name), Kind::kArea, colour, 0.5, {from}, {0}};
  for (const double height : heights) {
    area.add(area.x.back(), height);
    area.add(area.x.back() + width, height);
  }
  area.add(area.x.back(), 0);
  return area;
}

Figure bootstrap_figure(const Comparison& result) {
  constexpr std::size_t kBins = 40;
  const GroupPair& pair = result.farthest_pair();
  const std::array rows{
      result.bootstrap.within.row(pair.first), result.bootstrap.within.row(pair.second),
      result.bootstrap.between.row(static_cast<std::size_t>(&pair - result.pairs.data()))};
  double widest = 0;
  for (const std::span<const double> row : rows) widest = std::max(widest, std::ranges::max(row));
  const double width = (widest > 0 ? widest : 1) / kBins;
  Figure figure{"bootstrap", "How far apart the centres are",
                "The dashed line is the distance between the centres, and grey is the same after "
                "resampling. Colours are distances "
                "between two resamples of one group: what chance alone does. A distance is never "
                "negative, so an interval that "
                "leaves out 0 is no test.",
                "Distance between centres", "Replicates"};
  double highest = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<double> counts(kBins);
    for (const double distance : rows[i])
      highest = std::max(highest,
                         ++counts[std::min(kBins - 1, static_cast<std::size_t>(distance / width))]);
    const Index group = i == 0 ? pair.first : pair.second;
    figure.series.push_back(i == 2 ? steps("between", Series::kGrey, 0, width, counts)
                                   : steps("within " + result.cohort.group_names[group],
                                           static_cast<int>(group + 1), 0, width, counts));
  }
  figure.series.emplace_back(dashes(pair.distance, 0, pair.distance, highest)).colour =
      Series::kInk;
  return figure;
}

}  // namespace

std::vector<Figure> figures(const Comparison& result) {
  std::vector<Figure> all{
      group_map(result.view, result.cohort, all_indices(result.cohort.trees.size())),
      bootstrap_figure(result)};
  for (std::size_t group = 0; group < result.groups.size() && !result.view.map; ++group) {
    const auto [x, y] = result.view.extras[group];
    all[0].series.push_back({"",
                             Kind::kStars,
                             static_cast<int>(group + 1),
                             1,
                             {x},
                             {y},
                             {"centre of " + result.cohort.group_names[group]},
                             {18}});
  }
  if (!result.view.map)
    all[0].caption +=
        fmt::format(" Stars are the groups' {}.", result.has_means ? "means" : "medoids");
  if (const auto& found = result.distributions) {
    Figure figure{"distributions", "Distances within each group",
                  "Groups of one shape overlap here, wherever they lie.", "Distance",
                  "Share of pairs"};
    for (std::size_t group = 0; group < result.groups.size(); ++group) {
      figure.series.push_back(steps(result.cohort.group_names[group], static_cast<int>(group + 1),
                                    found->edges[0], found->edges[1] - found->edges[0],
                                    found->histograms.row(group)));
    }
    all.push_back(std::move(figure));
  }
  if (result.view.map) add_diagnostics(all, *result.view.map);
  return all;
}

}  // namespace treeatlas
