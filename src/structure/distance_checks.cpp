#include "structure/distance_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "stats/cluster_gaps.hpp"

namespace treeatlas {
namespace {

/// Whether two clusters are each mostly of a topology of its own.
bool differ_in_topology(const Labels& labels, const Points& points, const Context& context) {
  constexpr double kMostly = 0.8;
  const Labels topology_of =
      distinct_topologies(points.trees_of_sample(), points.metric->options.rooted, context.quiet())
          .of_tree;
  const std::vector<std::size_t> sizes = sums_by(labels, points.counts);
  std::map<std::pair<Index, Index>, double> held;
  std::set<Index> main_topologies;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const double trees = held[{labels[i], topology_of[i]}] += static_cast<double>(points.counts[i]);
    if (trees > kMostly * static_cast<double>(sizes[labels[i]]))
      main_topologies.insert(topology_of[i]);
  }
  return main_topologies.size() > 1;
}

/// Looks for a valley in the density of points between the clusters.
Check check_gap(const ClusterTrial& best, const Points& points, const Context& context) {
  const double deviations = strength_of(best.silhouette) == Strength::kStrong ? 1 : 2.2;
  const std::size_t parts =
      parts_between_gaps(points.distances, best.labels, points.counts, deviations);
  // Under a metric of lengths, different topologies meet where an edge shrinks to nothing.
  const bool are_topologies =
      parts == 1 && points.trees && differ_in_topology(best.labels, points, context);
  return Check{"gap",
               "a gap in the density of trees between the clusters, or a topology for each",
               static_cast<double>(parts),
               2,
               parts > 1 || are_topologies,
               "no gap parts the groups, as when one stretched cloud is cut up"};
}

}  // namespace

std::vector<Check> check_distances(const ClusterSearch& search, const Points& points,
                                   const Camps& camps, const Context& context) {
  // Only a skewed cloud passes a silhouette of 0.7 when it is cut, and it seldom passes 0.8.
  constexpr double kReachOfOneCloud = 0.8;
  std::vector<Check> checks;
  const auto fails = [&](Check check) { return !checks.emplace_back(std::move(check)).passed; };
  const auto large_enough =
      static_cast<double>(std::ranges::count(search.trials, true, &ClusterTrial::admissible));
  if (fails({"cluster_size",
             "a division whose clusters each hold 3 distinct trees and 2% of them, or 10 trees and "
             "5% of them",
             large_enough, 1, search.best.has_value()}) ||
      fails({"silhouette",
             fmt::format("a mean silhouette (Rousseeuw 1987) above {}", kReasonableSilhouette),
             search.silhouette(), kReasonableSilhouette,
             search.silhouette() > kReasonableSilhouette}))
    return checks;

  const bool sees_only_topology =
      points.metric && camps.count == 0 &&
      !find_metric(points.metric->name).uses_lengths(points.metric->options);
  if (sees_only_topology && camps.wanderer) {
    checks.push_back({"wanderers", "that no wandering taxon explain the division", 1, 0, false,
                      "one wandering taxon or clade explains that"});
  } else if (sees_only_topology && taxa_differ(*points.metric, *points.trees)) {
    // Trees that share few taxa often agree by chance, and the prunings of one topology count as
    // different trees. Either gives a high silhouette, and neither gives camps.
    checks.push_back({"camps", "camps, since the trees lack taxa", 0, 2, false,
                      "trees that lack taxa can divide as well by chance, and they form no camps"});
  } else if (search.silhouette() <= kReachOfOneCloud) {
    checks.push_back(check_gap(search.trials[*search.best], points, context));
  }
  return checks;
}

}  // namespace treeatlas
