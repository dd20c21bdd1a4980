// The page of `converge`, with its paragraph for a paper's methods section.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "commands/converge/figures.hpp"
#include "commands/converge/words.hpp"
#include "load/covariates.hpp"
#include "present/atlas.hpp"
#include "present/figure_parts.hpp"
#include "present/json_parts.hpp"
#include "present/methods.hpp"
#include "present/short_number.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

Table page_table_of_runs(const Convergence& result) {
  Table table;
  const auto add = [&](std::string name, const auto& cell) {
    table.add_each(std::move(name), result.runs, cell);
  };
  add("Run", &RunDiagnosis::label);
  add("Burn-in", [](const RunDiagnosis& run) { return run.burnin.size(); });
  add("Trees kept", [](const RunDiagnosis& run) { return run.trees.size(); });
  add("Fréchet ESS", [](const RunDiagnosis& run) { return ess_in_words(run.frechet_ess); });
  add("Lowest pseudo-ESS",
      [](const RunDiagnosis& run) { return ess_in_words(run.min_pseudo_ess); });
  add("Suggested burn-in",
      [](const RunDiagnosis& run) { return fmt::format("{}%", run.suggested_burnin()); });
  add("File", &RunDiagnosis::name);
  return table;
}

/// The form of these is in types.d.ts.
Json criterion_for_page(const Judgement& judgement, const Convergence& result) {
  const CriterionWords words = words_for(judgement, result);
  return {{"outcome", word_for(judgement.outcome)},
          {"question", words.question},
          {"found", words.found},
          {"needed", words.needed}};
}

Json parameter_for_page(const ParameterDiagnosis& parameter, const Convergence& result) {
  const ParameterEstimate& all = parameter.pooled;
  // A narrow interval far from 0 needs more digits than a wide one.
  constexpr double kMostDigits = 9;
  const double digits = 2 + std::ceil(std::log10(std::abs(all.mean) / (all.upper - all.lower)));
  const auto number = [&](double value) {
    return short_number(
        value, static_cast<int>(std::isfinite(digits) ? std::clamp(digits, 3.0, kMostDigits) : 4));
  };
  const auto outcome =
      parameter.failed() ? Judgement::Outcome::kFailed : Judgement::Outcome::kPassed;
  return {
      {"name", name_in_words(parameter, result)},
      {"outcome", word_for(std::isnan(parameter.rhat) ? Judgement::Outcome::kNotJudged : outcome)},
      {"mean", number(all.mean)},
      {"interval", number(all.lower) + " to " + number(all.upper)},
      {"ess", array_of(parameter.runs,
                       [](const ParameterEstimate& run) { return ess_in_words(run.ess); })},
      {"lowEss", array_of(parameter.runs,
                          [&](const ParameterEstimate& run) {
                            return parameter.fails_ess && run.ess < result.options.aimed_ess();
                          })},
      {"rhat", rhat_in_words(parameter.rhat, result.on(Criterion::kParameterRhat).limit)},
      {"highRhat", parameter.fails_rhat},
      {"figures", nullptr}};
}

/// What goes between the verdict and the map: the criteria, the traces and the parameters.
struct PageTop {
  std::string body;
  std::string json;
};

PageTop top_of_page(const Convergence& result) {
  constexpr std::size_t kMostDrawn = 100;
  std::vector<Figure> figures = topology_figures(result) | std::ranges::to<std::vector>();
  std::vector<const ParameterDiagnosis*> listed = parameters_to_draw(result, kMostDrawn);
  Json rows = Json::array();
  for (const ParameterDiagnosis* const parameter : listed) {
    rows.push_back(parameter_for_page(*parameter, result));
    rows.back()["figures"] = figures.size();
    figures.append_range(parameter_figures(*parameter, rows.size(), result));
  }
  for (const auto* const kind : {&result.parameters, &result.ages}) {
    for (const ParameterDiagnosis& own : *kind) {
      if (!std::ranges::contains(listed, &own)) rows.push_back(parameter_for_page(own, result));
    }
  }
  const Json json{
      {"criteria", array_of(result.criteria,
                            [&](const Judgement& own) { return criterion_for_page(own, result); })},
      {"runs", array_of(result.runs, &RunDiagnosis::label)},
      {"parameters", std::move(rows)}};
  return {fmt::format(R"({}<script id="traces" type="text/plain">{}</script>)",
                      embedded_file("src/commands/converge/page.html"), packed(figures)),
          text_of(json)};
}

/// The atlas points into the `result` and the `top`.
Atlas atlas_of(const Convergence& result, const PageTop& top, const Context& context) {
  Atlas atlas{.trees = result.trees.subset(result.mapped),
              .positions = result.mapped,
              .rooted = result.options.metric.options.rooted,
              .clades = &result.clades};
  add_diagnostics(atlas.figures, result.map);
  atlas.point_of_tree = pick(result.points.of_tree, result.mapped);
  atlas.grouping = "run";
  for (const RunDiagnosis& run : result.runs) atlas.groups.names.push_back(run.label);
  for (const Index tree : result.mapped)
    atlas.groups.of_tree.push_back(result.trees.info(tree).run);
  atlas.covariates = covariates_of(result.trees, {}, context.quiet());
  atlas.maps.push_back({result.map_metric, &result.map});
  atlas.remark =
      "Converged runs overlap, and their early and late trees mix. The verdict does not use the "
      "map.";
  if (result.map_metric == "rf")
    atlas.remark += " It is under the quick rf; -m cid gives the finer map that 'explore' draws.";
  if (result.mapped.size() < result.trees.size()) {
    atlas.remark +=
        fmt::format(" The map and the trees beside it are of an even sample: {} of the {} trees.",
                    result.mapped.size(), result.trees.size());
  }
  atlas.tables.push_back({"Runs", page_table_of_runs(result)});
  atlas.addition = {top.body, std::string(embedded_file("src/commands/converge/page.js")),
                    top.json};
  return atlas;
}

std::string methods_paragraph(const Convergence& result, const Provenance& provenance) {
  const auto limit = [&](Criterion criterion) {
    const Judgement& own = result.on(criterion);
    return fmt::format("below {}{}", own.limit,
                       own.is_fixed ? "" : " or within chance at the effective sizes");
  };
  std::string text = fmt::format(
      " Convergence of {} required an average standard deviation of split frequencies {} (over "
      "splits with a frequency of 0.1 or more in some run) and each split's difference in "
      "frequency {}.",
      result.runs.size() > 1 ? counted(result.runs.size(), "run")
                             : "the one run, its first half against its second,",
      limit(Criterion::kAsdsf), limit(Criterion::kSplitDifference));
  if (!result.parameters.empty()) {
    text += fmt::format(
        " For {}{}, it required a rank-normalised split R-hat (Vehtari et al. 2021) {}.",
        counted(result.parameters.size(), "parameter"),
        result.ages.empty() ? "" : " and the ages of " + counted(result.ages.size(), "clade"),
        limit(Criterion::kParameterRhat));
  }
  text += fmt::format(
      " In each run it required an effective sample size of {:.0f} for the trees (Magee et al. "
      "2024) "
      "and for each of those quantities{}. These criteria were {}met.",
      result.options.aimed_ess(),
      result.options.min_ess ? ""
                             : ", allowing for the lowest of many estimates being low by chance",
      result.converged() ? "" : "not ");
  return methods_opening(result.trees, result.burnin.size(), result.options.metric, provenance) +
         text + methods_of_map(result.map) +
         (result.map_metric == result.options.metric.name
              ? ""
              : fmt::format(" The map used {}.", cite_metric(result.map_metric)));
}

}  // namespace

std::string to_html(const Convergence& result, const Provenance& provenance,
                    const Context& context) {
  const PageTop top = top_of_page(result);
  return to_html({"Did these runs converge?", verdict(result), to_json(result, provenance)},
                 atlas_of(result, top, context), methods_paragraph(result, provenance), context);
}

}  // namespace treeatlas
