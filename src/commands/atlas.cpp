#include "present/atlas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "present/figure_parts.hpp"

#include "treeatlas/analysis/compare.hpp"
#include "treeatlas/analysis/converge.hpp"
#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

template <typename Result>
Atlas start(const Result& result, const TreeSet& trees, const std::vector<Index>& shown) {
  return {.trees = trees.subset(shown),
          .positions = shown,
          .rooted = result.options.metric.options.rooted,
          .clades = &result.clades,
          .figures = figures(result)};
}

/// Of a large sample, the sampled points and the first outliers are among them.
std::vector<Index> shown_trees(const Exploration& result) {
  constexpr std::size_t kMostOutliers = 500;
  std::vector<Index> shown = all_indices(result.trees.size());
  if (result.sampling) {
    shown = result.outlying_trees();
    shown.resize(std::min(shown.size(), kMostOutliers));
    for (const Index point : result.sampling->points)
      shown.push_back(result.points.first_tree[point]);
    shown = trees_to_show(result.trees, std::move(shown));
  }
  std::erase_if(shown, [&](Index tree) { return result.points.of_tree[tree] == kNone; });
  return shown;
}

std::string on_shown(const Atlas& atlas, const TreeSet& all, bool is_sampled) {
  if (!is_sampled) return {};
  return fmt::format(
      " The map and the trees beside it show {} of the {} trees; the table of trees has them all. "
      "The spanning tree and the map's quality are of the sample that was analysed.",
      atlas.trees.size(), all.size());
}

}  // namespace

Atlas atlas_of(const Exploration& result) {
  const std::vector<Index> shown = shown_trees(result);
  Atlas atlas = start(result, result.trees, shown);
  atlas.point_of_tree = pick(result.points.of_tree, shown);
  atlas.grouping = "cluster";
  atlas.groups = cluster_groups(result);
  atlas.groups.of_tree = pick(atlas.groups.of_tree, shown);
  std::vector<std::string>& names = atlas.groups.names;
  atlas.has_outliers = std::ranges::count(atlas.groups.of_tree, kNone) > 0;
  if (names.size() == 1) names[0] = atlas.has_outliers ? "all but outliers" : "one cloud";
  Table clusters;
  clusters.add("Group", names);
  clusters.add_each("Trees", result.clusters,
                    [](const Cluster& cluster) { return cluster.trees.size(); });
  clusters.add_each("Distinct", result.clusters, &Cluster::points);
  clusters.add_each("Share", result.clusters,
                    [](const Cluster& cluster) { return percent(cluster.share); });
  clusters.add_each("Most central tree", result.clusters,
                    [&](const Cluster& cluster) { return result.trees.info(cluster.medoid).name; });
  atlas.tables.push_back({"Clusters", std::move(clusters)});
  std::ranges::replace(atlas.groups.of_tree, kNone, static_cast<Index>(names.size()));
  if (atlas.has_outliers) names.emplace_back("outliers");
  atlas.covariates = result.covariates;
  atlas.maps.push_back({result.options.metric.name, &result.map});
  if (result.principal_map)
    atlas.maps.push_back({result.options.metric.name, &*result.principal_map});
  if (const auto& check = result.cross_check)
    atlas.maps.push_back({check->metric, &check->map, check->points});
  atlas.remark = "Clusters come from the true distances, and not from this picture." +
                 on_shown(atlas, result.trees, result.sampling.has_value());
  return atlas;
}

Atlas atlas_of(const Convergence& result) {
  Atlas atlas = start(result, result.trees, result.mapped);
  atlas.point_of_tree = pick(result.points.of_tree, result.mapped);
  atlas.grouping = "run";
  Labels run_of(result.trees.size());
  for (const RunDiagnosis& run : result.runs) {
    for (const Index tree : run.trees) run_of[tree] = static_cast<Index>(atlas.groups.names.size());
    atlas.groups.names.push_back(run.name);
  }
  atlas.groups.of_tree = pick(run_of, result.mapped);
  atlas.covariates = covariates_of(result.trees, {});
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

Atlas atlas_of(const Comparison& result) {
  const Cohort& cohort = result.cohort;
  const std::vector<Index> shown = result.sampling
                                       ? trees_to_show(cohort.trees, result.sampling->points)
                                       : all_indices(cohort.trees.size());
  Atlas atlas = start(result, cohort.trees, shown);
  atlas.point_of_tree = shown;
  atlas.grouping = cohort.options.by.empty() ? "group" : cohort.options.by;
  atlas.groups = {cohort.group_names, pick(cohort.groups, shown)};
  for (std::size_t group = 0; group < result.groups.size(); ++group)
    atlas.centres.emplace_back(
        (result.has_means ? "mean of " : "medoid of ") + cohort.group_names[group],
        result.groups[group].centre);
  atlas.positions = pick(cohort.positions, shown);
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
  atlas.remark += on_shown(atlas, cohort.trees, result.sampling.has_value());
  Table groups;
  groups.add("Group", cohort.group_names);
  groups.add_each("Trees", result.groups, &GroupSummary::trees);
  groups.add_each("Independent units", result.groups, &GroupSummary::units);
  groups.add_each("Standard deviation", result.groups,
                  [](const GroupSummary& group) { return std::sqrt(group.variance); });
  atlas.tables.push_back({"Groups", std::move(groups)});
  return atlas;
}

}  // namespace treeatlas
