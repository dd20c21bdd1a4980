#include <fmt/core.h>

#include <algorithm>

#include "present/figure_parts.hpp"
#include "treeatlas/analysis/converge.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

std::vector<Figure> map_figures(const Convergence& result) {
  Figure by_run = empty_map(result.map, "map", "The trees, by run");
  Figure by_time =
      empty_map(result.map, "map-by-time", "The trees, from early (dark) to late (light)");
  for (std::size_t r = 0; r < result.runs.size(); ++r) {
    const RunDiagnosis& run = result.runs[r];
    Series series{run.name, Kind::kPoints, static_cast<int>(r + 1)};
    std::vector<double> times;
    for (std::size_t i = 0; i < run.trees.size(); ++i) {
      if (!std::ranges::binary_search(result.mapped, run.trees[i])) continue;
      add_point(series, result.map, result.points.of_tree[run.trees[i]]);
      times.push_back(static_cast<double>(i) / static_cast<double>(run.trees.size() - 1));
    }
    give_sizes(series, result.mapped.size());
    by_run.series.push_back(series);
    series.name.clear();
    series.shades = std::move(times);
    by_time.series.push_back(std::move(series));
  }
  return {std::move(by_run), std::move(by_time)};
}

Figure trace_figure(const Convergence& result) {
  constexpr std::size_t kMostDrawn = 2500;
  const bool has_states = std::ranges::all_of(result.runs, [&](const RunDiagnosis& run) {
    return result.trees.info(run.trees.front()).state.has_value();
  });
  Figure figure{"trace", "Distance to a reference tree",
                fmt::format("The reference is {}, a central tree. The pale start is the burn-in: "
                            "it should cover the descent, and "
                            "after it the runs should wander about one level.",
                            result.trees.info(result.reference).name),
                has_states ? "State" : "Tree", result.options.metric.name + " distance"};
  bool is_thinned = false;
  for (std::size_t r = 0; r < result.runs.size(); ++r) {
    const RunDiagnosis& run = result.runs[r];
    Series burnin{"", Kind::kLine, static_cast<int>(r + 1), 0.3};
    Series kept{run.name, Kind::kLine, static_cast<int>(r + 1), 0.8};
    is_thinned = is_thinned || run.trace.size() >= kMostDrawn;
    for (std::size_t i = 0; i < run.trace.size(); i += run.trace.size() / kMostDrawn + 1) {
      const bool is_kept = i >= run.burnin.size();
      const TreeInfo& info = is_kept ? result.trees.info(run.trees[i - run.burnin.size()])
                                     : result.burnin.info(run.burnin[i]);
      (is_kept ? kept : burnin)
          .add(static_cast<double>(has_states ? info.state.value_or(0) : i + 1), run.trace[i]);
    }
    figure.series.insert(figure.series.end(), {burnin, kept});
  }
  if (is_thinned) figure.caption += " Long runs are drawn from evenly spaced trees.";
  return figure;
}

Figure split_figure(const Convergence& result) {
  const std::vector<std::string>& names = result.group_names;
  const double limit = result.options.max_difference;
  Figure figure{"splits",
                "Split frequencies, run against run",
                "Each point is a split found in 10% or more of some run. Runs that agree put them "
                "all between the dashed lines.",
                "Frequency in " + names[0],
                "Frequency in " + (names.size() > 2 ? "the other runs" : names[1]),
                false,
                {dashes(limit, 0, 1, 1 - limit), dashes(0, limit, 1 - limit, 1)}};
  for (std::size_t other = 1; other < names.size(); ++other) {
    Series series{names.size() > 2 ? names[other] : "", Kind::kPoints, static_cast<int>(other + 1)};
    for (const SplitAgreement& split : result.splits) {
      series.add(split.frequencies[0], split.frequencies[other]);
      series.labels.push_back(listed(pick(result.trees.taxa().names(), split.side), 3));
    }
    give_sizes(series, series.x.size());
    figure.series.push_back(std::move(series));
  }
  return figure;
}

}  // namespace

std::vector<Figure> figures(const Convergence& result) {
  std::vector<Figure> all = map_figures(result);
  all.insert(all.end(), {trace_figure(result), split_figure(result)});
  add_diagnostics(all, result.map);
  return all;
}

}  // namespace treeatlas
