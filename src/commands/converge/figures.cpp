#include "commands/converge/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "commands/converge/steps.hpp"
#include "commands/converge/words.hpp"
#include "present/figure_parts.hpp"
#include "present/markers.hpp"
#include "stats/density.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// Traces lie side by side, since one drawn over another would hide it.
constexpr std::string_view kSideBySide = "Sample, one run after another";

int colour_of_run(std::size_t run) { return static_cast<int>(run + 1); }

std::vector<Figure> map_figures(const Convergence& result) {
  Figure by_run = empty_map(result.map, "map", "The trees, by run");
  Figure by_time =
      empty_map(result.map, "map-by-time", "The trees, from early (dark) to late (light)");
  std::vector<Series> runs;
  std::vector<Series> times;
  for (std::size_t r = 0; r < result.runs.size(); ++r) {
    const RunDiagnosis& run = result.runs[r];
    Series series{"", Kind::kPoints, colour_of_run(r)};
    for (std::size_t i = 0; i < run.trees.size(); ++i) {
      if (!std::ranges::binary_search(result.mapped, run.trees[i])) continue;
      add_point(series, result.map, result.points.of_tree[run.trees[i]]);
      series.shades.push_back(static_cast<double>(i) / static_cast<double>(run.trees.size() - 1));
    }
    give_sizes(series, result.mapped.size());
    times.push_back(series);
    series.name = run.label;
    series.shades.clear();
    runs.push_back(std::move(series));
  }
  add_by_frequency(by_run, runs);
  add_interleaved(by_time, times);
  return {std::move(by_run), std::move(by_time)};
}

/// Draws every `step`th of the `values`, which follow so many others along the figure.
void add_trace(Series& series, std::span<const double> values, std::size_t before,
               std::size_t step) {
  for (std::size_t i = 0; i < values.size(); i += step)
    series.add(static_cast<double>(before + i + 1), values[i]);
}

std::string on_thinning(std::size_t step) {
  return step > 1 ? fmt::format(" One sample in {} is drawn.", step) : "";
}

Figure trace_figure(const Convergence& result) {
  constexpr std::size_t kMostDrawn = 3000;
  const std::size_t step = (result.trees.size() + result.burnin.size() - 1) / kMostDrawn + 1;
  Figure figure{"trace", "Trace of the topology",
                fmt::format("The distance to a central tree, {}. The pale start of each run is its "
                            "burn-in: it should cover the descent, and after it the runs should "
                            "wander about one level.{}",
                            result.trees.info(result.reference).name, on_thinning(step)),
                std::string(kSideBySide), result.options.metric.name + " distance"};
  std::size_t before = 0;
  for (std::size_t r = 0; r < result.runs.size(); ++r) {
    const RunDiagnosis& run = result.runs[r];
    Series burnin{"", Kind::kLine, colour_of_run(r), 0.3};
    Series kept{run.label, Kind::kLine, colour_of_run(r)};
    add_trace(burnin, std::span(run.trace).first(run.burnin.size()), before, step);
    add_trace(kept, std::span(run.trace).subspan(run.burnin.size()), before + run.burnin.size(),
              step);
    figure.series.insert(figure.series.end(), {burnin, kept});
    before += run.trace.size();
  }
  return figure;
}

Figure split_figure(const Convergence& result) {
  const std::vector<std::string> names = group_labels(result);
  const Judgement& judgement = result.on(Criterion::kSplitDifference);
  const double limit = judgement.limit;
  Figure figure{
      "splits",
      "Split frequencies, run against run",
      fmt::format("Each point is a split found in 10% or more of some run. Runs that agree "
                  "put them between the dashed lines{}.",
                  judgement.is_fixed ? "" : ", or as near as chance allows"),
      "Frequency in " + names[0],
      "Frequency in " + (names.size() > 2 ? "the other runs" : names[1]),
      false,
      {dashes(limit, 0, 1, 1 - limit), dashes(0, limit, 1 - limit, 1)}};
  std::vector<Series> others;
  for (std::size_t other = 1; other < names.size(); ++other) {
    Series series{names.size() > 2 ? names[other] : "", Kind::kPoints,
                  names.size() > 2 ? colour_of_run(other) : Series::kInk};
    for (const SplitAgreement& split : result.splits) {
      series.add(split.frequencies[0], split.frequencies[other]);
      series.labels.push_back(listed(pick(result.trees.taxa().names(), split.side), 3));
    }
    give_sizes(series, series.x.size());
    others.push_back(std::move(series));
  }
  add_interleaved(figure, others);
  return figure;
}

/// Far outliers are left off, so that the bulk can be seen.
Series density_series(std::span<const double> values, const ParameterEstimate& estimate) {
  const auto [least, most] = std::ranges::minmax(values);
  const double width =
      estimate.upper > estimate.lower ? estimate.upper - estimate.lower : most - least;
  // Silverman's rule, with the standard deviation of a normal curve that has this 95% interval.
  const double bandwidth = 0.9 * width / 3.92 * std::pow(static_cast<double>(values.size()), -0.2);
  Density density = smoothed_density(values, std::max(least, estimate.lower - width / 2),
                                     std::min(most, estimate.upper + width / 2), bandwidth);
  return {.kind = Kind::kLine, .x = std::move(density.places), .y = std::move(density.heights)};
}

}  // namespace

std::array<Figure, 2> topology_figures(const Convergence& result) {
  return {trace_figure(result), split_figure(result)};
}

std::vector<const ParameterDiagnosis*> parameters_to_draw(const Convergence& result,
                                                          std::size_t most) {
  std::vector<const ParameterDiagnosis*> drawn;
  for (const auto* const kind : {&result.parameters, &result.ages}) {
    for (const ParameterDiagnosis& own : *kind) {
      if (!own.traces.empty() && !std::isnan(own.rhat)) drawn.push_back(&own);
    }
  }
  std::ranges::stable_sort(drawn, [](const ParameterDiagnosis* a, const ParameterDiagnosis* b) {
    const auto rank = [](const ParameterDiagnosis* own) {
      return std::tuple(!own->fails_rhat, !own->failed(), !own->clade.empty(), own->is_from_log);
    };
    return rank(a) == rank(b) ? a->is_from_log && a->failed() && is_worse(*a, *b)
                              : rank(a) < rank(b);
  });
  drawn.resize(std::min(drawn.size(), most));
  return drawn;
}

std::array<Figure, 2> parameter_figures(const ParameterDiagnosis& parameter, std::size_t number,
                                        const Convergence& result) {
  constexpr std::size_t kMostDrawn = 1000;
  const std::size_t step = (parameter.pooled.samples - 1) / kMostDrawn + 1;
  const std::string name = name_in_words(parameter, result);
  const std::string axis = parameter.clade.empty() ? name : "age";
  Figure trace{
      fmt::format("trace-{}", number), "Trace of " + name,
      "After the burn-in. Good runs are even bands at one level, without trends or slow waves." +
          on_thinning(step),
      std::string(kSideBySide), axis};
  Figure density{fmt::format("density-{}", number), "Density of " + name,
                 "The curves of runs that agree lie close together.", axis, "Density"};
  std::size_t before = 0;
  for (std::size_t run = 0; run < result.runs.size(); ++run) {
    const std::vector<double>& values = parameter.traces[run];
    if (values.empty()) continue;
    add_trace(
        trace.series.emplace_back(Series{result.runs[run].label, Kind::kLine, colour_of_run(run)}),
        values, before, step);
    before += values.size();
    if (std::isnan(parameter.runs[run].ess)) continue;
    Series& curve = density.series.emplace_back(density_series(values, parameter.runs[run]));
    curve.name = result.runs[run].label;
    curve.colour = colour_of_run(run);
  }
  return {std::move(trace), std::move(density)};
}

std::vector<Figure> figures(const Convergence& result) {
  constexpr std::size_t kMostParameters = 10;
  std::vector<Figure> all = map_figures(result);
  all.append_range(topology_figures(result));
  add_diagnostics(all, result.map);
  std::size_t number = 0;
  for (const ParameterDiagnosis* const parameter : parameters_to_draw(result, kMostParameters))
    all.append_range(parameter_figures(*parameter, ++number, result));
  return all;
}

}  // namespace treeatlas
