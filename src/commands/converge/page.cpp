// The page of `converge`, with its paragraph for a paper's methods section.

#include <fmt/format.h>

#include "load/covariates.hpp"
#include "present/atlas.hpp"
#include "present/methods.hpp"
#include "treeatlas/analysis/converge.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

Atlas atlas_of(const Convergence& result, const Context& context) {
  Atlas atlas{.trees = result.trees.subset(result.mapped),
              .positions = result.mapped,
              .rooted = result.options.metric.options.rooted,
              .clades = &result.clades,
              .figures = figures(result)};
  atlas.point_of_tree = pick(result.points.of_tree, result.mapped);
  atlas.grouping = "run";
  Labels run_of(result.trees.size());
  for (const RunDiagnosis& run : result.runs) {
    for (const Index tree : run.trees) run_of[tree] = static_cast<Index>(atlas.groups.names.size());
    atlas.groups.names.push_back(run.name);
  }
  atlas.groups.of_tree = pick(run_of, result.mapped);
  atlas.covariates = covariates_of(result.trees, {}, context.quiet());
  atlas.maps.push_back({result.options.metric.name, &result.map});
  atlas.remark =
      "Converged runs overlap, and their early and late trees mix. The verdict does not use the "
      "map.";
  if (result.mapped.size() < result.trees.size()) {
    atlas.remark +=
        fmt::format(" The map and the trees beside it are of an even sample: {} of the {} trees.",
                    result.mapped.size(), result.trees.size());
  }
  Table runs;
  runs.add("Run", atlas.groups.names);
  runs.add_each("Burn-in", result.runs, [](const RunDiagnosis& run) { return run.burnin.size(); });
  runs.add_each("Trees kept", result.runs,
                [](const RunDiagnosis& run) { return run.trees.size(); });
  runs.add_each("Fréchet ESS", result.runs, &RunDiagnosis::frechet_ess);
  runs.add_each("Lowest pseudo-ESS", result.runs, &RunDiagnosis::min_pseudo_ess);
  runs.add_each("Median pseudo-ESS", result.runs, &RunDiagnosis::median_pseudo_ess);
  runs.add_each("Suggested burn-in", result.runs,
                [](const RunDiagnosis& run) { return fmt::format("{}%", run.suggested_burnin()); });
  atlas.tables.push_back({"Runs", std::move(runs)});
  return atlas;
}

std::string methods_paragraph(const Convergence& result, const Provenance& provenance) {
  const ConvergeOptions& limits = result.options;
  return methods_opening(result.trees, result.burnin.size(), limits.metric, provenance) +
         fmt::format(
             " Convergence of {} required an average standard deviation of split frequencies below "
             "{} (over splits with a frequency of 0.1 "
             "or more in some run), a largest difference in split frequency below {}, and a "
             "Fréchet correlation effective sample size "
             "(Magee et al. 2024) and a pseudo-ESS of at least {} in each run. These criteria were "
             "{}met.",
             result.runs.size() > 1 ? counted(result.runs.size(), "run")
                                    : "the one run, its first half against its second,",
             limits.max_asdsf, limits.max_difference, limits.min_ess,
             result.converged() ? "" : "not ") +
         methods_of_map(result.map);
}

}  // namespace

std::string to_html(const Convergence& result, const Provenance& provenance,
                    const Context& context) {
  return to_html({"Did these runs converge?", verdict(result), to_json(result, provenance)},
                 atlas_of(result, context), methods_paragraph(result, provenance), context);
}

}  // namespace treeatlas
