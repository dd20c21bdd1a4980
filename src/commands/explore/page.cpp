// The page of `explore`, with its paragraph for a paper's methods section.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "commands/explore/page_conflicts.hpp"
#include "present/atlas.hpp"
#include "present/figure_parts.hpp"
#include "present/methods.hpp"
#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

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

Atlas atlas_of(const Exploration& result) {
  const std::vector<Index> shown = shown_trees(result);
  Atlas atlas{.trees = result.trees.subset(shown),
              .positions = shown,
              .rooted = result.options.metric.options.rooted,
              .clades = &result.clades,
              .figures = figures(result)};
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
  atlas.maps.push_back({result.options.metric.name, &result.map, {}, axis_meanings(result)});
  if (result.principal_map)
    atlas.maps.push_back({result.options.metric.name, &*result.principal_map});
  if (const auto& check = result.cross_check)
    atlas.maps.push_back({check->metric, &check->map, check->points});
  atlas.remark = "Clusters come from the trees themselves, and not from this picture.";
  if (result.sampling) atlas.remark += on_trees_shown(atlas, result.trees);
  atlas.addition = conflicts_for_page(result, shown);
  return atlas;
}

std::string methods_of_checks(const Structure& structure) {
  // The checks of each kind of evidence end at their first failure, or at the other's first.
  std::string text;
  std::vector<std::string> required;
  bool is_of_distances = false;
  for (std::size_t i = 0; i < structure.checks.size(); ++i) {
    const Check& check = structure.checks[i];
    is_of_distances = is_of_distances || check.name == "cluster_size";
    required.push_back(check.requirement);
    if (i + 1 < structure.checks.size() && structure.checks[i + 1].name != "cluster_size") continue;
    text += fmt::format(" {} required {}. {} ({} {:.3g}, against {:.3g}).",
                        is_of_distances ? "Clusters of the distances"
                                        : "Camps, or groups of trees whose splits go together,",
                        fmt::join(std::exchange(required, {}), "; "),
                        check.passed ? "These checks were passed" : "The last check failed",
                        check.name, check.statistic, check.limit);
  }
  return text;
}

std::string methods_paragraph(const Exploration& result, const Provenance& provenance) {
  std::string text =
      methods_opening(result.trees, burnin_of(result.trees), result.options.metric, provenance);
  if (!result.structure.search.trials.empty()) {
    text += fmt::format(
        " Following Smith (2022), the {} distinct trees, less {} far from their nearest "
        "neighbours, were clustered on those distances "
        "by k-medoids (Schubert & Rousseeuw 2021), k-means (Hartigan & Wong 1979), spectral "
        "clustering (Ng et al. 2002) and minimax "
        "linkage (Bien & Tibshirani 2011) for k from 2 to {}.",
        result.counts.size(),
        counted(static_cast<std::size_t>(std::ranges::count(result.labels, 0)), "outlier"),
        result.structure.search.trials.back().k);
  }
  text += methods_of_checks(result.structure);
  if (result.conflicts.tree) {
    text +=
        " Conflicts are the connected groups of incompatible splits that are each in a tenth of "
        "the trees or more, and were counted on all the trees.";
  }
  text +=
      methods_of_sample(result.sampling, "Of the distinct trees, all pairs were compared only in");
  if (const auto& check = result.cross_check) {
    text += fmt::format(" The search was repeated under {}{}.", cite_metric(check->metric),
                        check->is_sample ? fmt::format(", on {} trees", check->points.size()) : "");
  }
  return text + methods_of_map(result.map);
}

}  // namespace

std::string to_html(const Exploration& result, const Provenance& provenance,
                    const Context& context) {
  return to_html(
      {"What structure is in these trees?", verdict(result), to_json(result, provenance)},
      atlas_of(result), methods_paragraph(result, provenance), context);
}

}  // namespace treeatlas
