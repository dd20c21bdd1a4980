// The page of `compare`, with its paragraph for a paper's methods section.

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "commands/compare/parts.hpp"
#include "present/atlas.hpp"
#include "present/figure_parts.hpp"
#include "present/methods.hpp"
#include "treeatlas/analysis/compare.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

Atlas atlas_of(const Comparison& result) {
  const Cohort& cohort = result.cohort;
  const std::vector<Index> shown = result.sampling
                                       ? trees_to_show(cohort.trees, result.sampling->points)
                                       : all_indices(cohort.trees.size());
  Atlas atlas{.trees = cohort.trees.subset(shown),
              .positions = pick(cohort.positions, shown),
              .rooted = result.options.metric.options.rooted,
              .clades = &result.clades,
              .figures = figures(result)};
  const std::vector<std::string>& names = result.clades.short_names;
  atlas.point_of_tree = result.view.map ? pick(result.point_of_tree, shown) : shown;
  atlas.grouping = cohort.options.by.empty() ? "group" : cohort.options.by;
  atlas.groups = {names, pick(cohort.groups, shown)};
  for (std::size_t group = 0; group < result.groups.size(); ++group)
    atlas.centres.emplace_back((result.has_means ? "mean of " : "medoid of ") + names[group],
                               result.groups[group].centre);
  atlas.covariates = cohort.covariates;
  if (result.view.map) {
    atlas.maps.push_back({result.options.metric.name, &*result.view.map});
    atlas.remark = "The tests use the true distances, and not this picture.";
  } else {
    atlas.backdrop = atlas.figures.front();
    std::erase_if(atlas.backdrop->series,
                  [](const Series& series) { return series.kind == Kind::kPoints; });
    atlas.places = pick(places_in(result.view, cohort.groups, cohort.group_names.size()), shown);
    atlas.remark = atlas.backdrop->caption;
  }
  if (result.sampling) atlas.remark += on_trees_shown(atlas, cohort.trees);
  Table groups;
  groups.add("Group", cohort.group_names);
  groups.add_each("Trees", result.groups, &GroupSummary::trees);
  groups.add_each("Independent units", result.groups, &GroupSummary::units);
  groups.add_each("Standard deviation", result.groups,
                  [](const GroupSummary& group) { return std::sqrt(group.variance); });
  atlas.tables.push_back({"Groups", std::move(groups)});
  return atlas;
}

/// A row of the table of questions. None of its text is the user's.
std::string question_row(std::string_view question, bool is_yes, double p_value, double level) {
  const bool is_known = is_yes || !std::isnan(p_value);
  // A clade, or the energy test, can show a difference that this p-value does not.
  const bool has_p = !std::isnan(p_value) && is_yes == (p_value <= level);
  return fmt::format(
      R"(<tr><td><span class="outcome {}">{}</span></td><td>{}</td><td>{}</td><td>{}</td></tr>)",
      is_yes ? "failed" : "", is_yes ? "Yes" : (is_known ? "Not clearly" : "Not tested"), question,
      has_p ? "p = " + p_value_text(p_value) : (is_known ? "see the verdict" : ""),
      has_p ? fmt::format("a yes needs p ≤ {}", level) : "");
}

std::string table_of_questions(const Comparison& result) {
  constexpr std::array<std::string_view, 3> kQuestions{
      "Do the topologies differ?", "Do the ages of clades differ?", "Do branch lengths differ?"};
  std::string rows;
  const std::vector<AspectFinding> findings = findings_of(result);
  for (const AspectFinding& found : findings) {
    rows += question_row(kQuestions[std::to_underlying(found.aspect)], found.differs, found.p_value,
                         found.level);
  }
  if (findings.back().aspect == Aspect::kTopology)
    rows += question_row("Do ages or branch lengths differ?", false, kNA, kNA);
  const auto add = [&](std::string_view question, const TestResult& test) {
    rows += question_row(question, test.p_value <= kMainLevel, test.p_value, kMainLevel);
  };
  if (result.trend) add("Is there a trend along the column?", *result.trend);
  if (result.tested_trees > 0) add("Is one group more spread out?", result.tests.spread);
  return fmt::format(
      R"(<section><h2>At a glance</h2><table id="criteria"><thead><tr><th>Answer</th>)"
      "<th>Question</th><th>Found</th><th>Limit</th></tr></thead><tbody>{}</tbody>"
      "</table></section>",
      rows);
}

std::string methods_paragraph(const Comparison& result, const Provenance& provenance) {
  const CompareOptions& options = result.options;
  std::string text =
      methods_opening(result.cohort.trees, burnin_of(result.cohort.trees), options.metric,
                      provenance) +
      fmt::format(
          " The {} groups were compared by PERMANOVA (Anderson 2001), a test of spread (Anderson "
          "2006) and the energy test (Székely & Rizzo "
          "2004), with {} permutations, and by the distance between their {}, with a {:g}% "
          "interval from {} {}.",
          result.groups.size(), options.permutations,
          result.has_means ? "Fréchet means" : "medoids", 100 * options.level,
          options.bootstrap.replicates,
          options.bootstrap.subsample > 0 ? "subsamples" : "bootstrap replicates");
  if (!options.cohort.unit.empty())
    text += fmt::format(" Trees with the same {} were permuted and resampled together.",
                        options.cohort.unit);
  if (result.lengths && !result.lengths->measures.empty()) {
    text += fmt::format(
        " {} were compared by rank sums, with p-values adjusted by permutation (Westfall & Young "
        "1993).",
        result.lengths->dated ? "The ages of the root and of shared clades"
                              : "Tree length and the lengths of shared branches");
  }
  if (result.trend)
    text += " A trend was tested by distance-based regression on ranks (McArdle & Anderson 2001).";
  if (!result.lone_trees.empty())
    text += " A single tree was ranked among a group's trees by its mean distance to them.";
  if (!on_effective_sizes(result.dependence.chains, result.cohort.group_names).empty()) {
    text +=
        " Autocorrelated sequences of trees were thinned to independence for the tests of "
        "distances, counted at their effective size for clades and lengths, and resampled in "
        "blocks.";
  }
  if (!result.cohort.on_gaps.empty()) text += " " + as_sentence(result.cohort.on_gaps);
  text += methods_of_sample(result.sampling, "Tests, centres and intervals used");
  return result.view.map ? text + methods_of_map(*result.view.map) : text;
}

}  // namespace

std::string to_html(const Comparison& result, const Provenance& provenance,
                    const Context& context) {
  const std::string questions = table_of_questions(result);
  Atlas atlas = atlas_of(result);
  atlas.addition.body = questions;
  return to_html({"Do these groups of trees differ?", verdict(result), to_json(result, provenance)},
                 atlas, methods_paragraph(result, provenance), context);
}

}  // namespace treeatlas
