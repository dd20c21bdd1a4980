// The page of `compare`, with its paragraph for a paper's methods section.

#include <fmt/format.h>

#include <cmath>

#include "present/atlas.hpp"
#include "present/figure_parts.hpp"
#include "present/methods.hpp"
#include "treeatlas/analysis/compare.hpp"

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
  atlas.point_of_tree = shown;
  atlas.grouping = cohort.options.by.empty() ? "group" : cohort.options.by;
  atlas.groups = {cohort.group_names, pick(cohort.groups, shown)};
  for (std::size_t group = 0; group < result.groups.size(); ++group)
    atlas.centres.emplace_back(
        (result.has_means ? "mean of " : "medoid of ") + cohort.group_names[group],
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
  if (!result.dependence.chains.empty())
    text += " MCMC traces were thinned to independence for the tests, and resampled in blocks.";
  text += methods_of_sample(result.sampling, "Tests, centres and intervals used");
  return result.view.map ? text + methods_of_map(*result.view.map) : text;
}

}  // namespace

std::string to_html(const Comparison& result, const Provenance& provenance,
                    const Context& context) {
  return to_html({"Do these groups of trees differ?", verdict(result), to_json(result, provenance)},
                 atlas_of(result), methods_paragraph(result, provenance), context);
}

}  // namespace treeatlas
