#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands/compare/parts.hpp"
#include "present/figure_parts.hpp"
#include "present/histogram.hpp"
#include "present/tiny_figures.hpp"
#include "treeatlas/analysis/compare.hpp"

namespace treeatlas {
namespace {

Figure bootstrap_figure(const Comparison& result) {
  constexpr std::size_t kBins = 40;
  const GroupPair& pair = result.farthest_pair();
  const auto within = [&](Index group) {
    return Counted{"within " + result.clades.short_names[group], static_cast<int>(group + 1),
                   result.bootstrap.within.row(group)};
  };
  const auto row = static_cast<std::size_t>(&pair - result.pairs.data());
  const std::array samples{within(pair.first), within(pair.second),
                           Counted{"between", Series::kGrey, result.bootstrap.between.row(row)}};
  Figure figure{"bootstrap", "How far apart the centres are",
                "The dashed line is the distance between the centres, and grey is the same after "
                "resampling. Colours are distances "
                "between two resamples of one group: what chance alone does. A distance is never "
                "negative, so an interval that "
                "leaves out 0 is no test.",
                "Distance between centres", "Replicates"};
  figure.series = histograms(samples, kBins);
  double highest = 0;
  for (const Series& series : figure.series)
    highest = std::max(highest, std::ranges::max(series.y));
  figure.series.emplace_back(dashes(pair.distance, 0, pair.distance, highest)).colour =
      Series::kInk;
  return figure;
}

/// Each clade's age, or each branch's length, in the two groups that differ most in the clearest.
Figure length_figure(const Comparison& result, const LengthContrast& lengths) {
  const LengthDifference& clearest = *std::ranges::min_element(
      lengths.measures, {}, [](const LengthDifference& own) { return own.test.p_value; });
  Index across = std::min(clearest.high, clearest.low);
  Index up = std::max(clearest.high, clearest.low);
  if (across == up) {
    const auto several = [](std::size_t trees) { return trees > 0; };
    const std::vector<std::size_t>& trees = lengths.measures.front().trees;
    const auto first = std::ranges::find_if(trees, several);
    across = static_cast<Index>(first - trees.begin());
    up = static_cast<Index>(std::find_if(first + 1, trees.end(), several) - trees.begin());
  }
  const std::string_view what = lengths.dated ? "age" : "length";
  const std::vector<std::string>& names = result.clades.short_names;
  Figure figure{
      "lengths", lengths.dated ? "The ages of the clades" : "The lengths of the branches",
      fmt::format("Each point is a {} that is common in two groups. Above the dashed line, "
                  "its median {} is greater in {}.",
                  lengths.dated ? "clade" : "branch", what, names[up]),
      fmt::format("Median {} in {}", what, names[across]), fmt::format("Change in {}", names[up])};
  Series alike{"no clear difference", Kind::kPoints, Series::kGrey};
  Series differing{"differs", Kind::kPoints, 6};
  const double level = level_for_lengths(result);
  double reach = 0;
  for (const LengthDifference& measure : lengths.measures) {
    // The length of the whole tree would dwarf those of its branches.
    const bool dwarfs = measure.side.empty() && !lengths.dated && lengths.measures.size() > 1;
    if (dwarfs || std::isnan(measure.medians[across] + measure.medians[up])) continue;
    Series& series = measure.test.p_value <= level ? differing : alike;
    series.add(measure.medians[across], measure.medians[up] - measure.medians[across]);
    series.labels.push_back(name_of_measure(result, measure));
    reach = std::max(reach, measure.medians[across]);
  }
  figure.series.push_back(dashes(0, 0, reach, 0));
  for (Series* const series : {&alike, &differing}) {
    give_sizes(*series, lengths.measures.size());
    if (!series->x.empty()) figure.series.push_back(std::move(*series));
  }
  return figure;
}

}  // namespace

std::vector<Figure> figures(const Comparison& result) {
  Cohort named = result.cohort;
  named.group_names = result.clades.short_names;
  std::vector<Figure> all{group_map(result.view, named, all_indices(named.trees.size()))};
  if (result.lengths && !result.lengths->measures.empty())
    all.push_back(length_figure(result, *result.lengths));
  add_tiny_figures(all, {named.trees, result.options.metric, named.group_names, named.groups},
                   !result.view.map);
  all.push_back(bootstrap_figure(result));
  for (std::size_t group = 0; group < result.groups.size() && !result.view.map; ++group) {
    const auto [x, y] = result.view.extras[group];
    all[0].series.push_back({"",
                             Kind::kStars,
                             static_cast<int>(group + 1),
                             1,
                             {x},
                             {y},
                             {"centre of " + result.clades.short_names[group]},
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
      figure.series.push_back(bars(result.clades.short_names[group], static_cast<int>(group + 1),
                                   found->edges[0], found->edges[1] - found->edges[0],
                                   found->histograms.row(group)));
    }
    all.push_back(std::move(figure));
  }
  if (result.view.map) add_diagnostics(all, *result.view.map);
  return all;
}

}  // namespace treeatlas
