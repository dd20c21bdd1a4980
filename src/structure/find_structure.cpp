#include "structure/find_structure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "points/measure.hpp"
#include "stats/centres.hpp"
#include "stats/descriptive.hpp"
#include "structure/distance_checks.hpp"
#include "treeatlas/stats/groups.hpp"

namespace treeatlas {
namespace {

Check check_of_camps(const CampCheck& check) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kRequirements{{
      {"own_splits", "splits of its own for each side"},
      {"separation", "sides more than one exchange of neighbours apart"},
      {"smaller_camp", "enough trees on the smaller side"},
      {"gap_depth", "few trees between the sides"},
      {"gap_p", "a gap beyond chance"},
      {"coincidence_p", "splits that go together beyond chance"},
      {"wandering", "that no wandering taxon explain the division"},
  }};
  const auto* const found =
      std::ranges::find(kRequirements, check.name, [](const auto& row) { return row.first; });
  return {check.name, std::string(found->second), check.statistic, check.limit, check.passed};
}

/// Trees of five leaves or fewer are all within two moves of each other, and their lengths have
/// long tails. So one is an outlier only if it is ten times farther from its neighbours than usual
/// trees are from each other, which an exponential tail gives about once in a thousand sets.
double least_fence(const Points& points) {
  constexpr Index kMostLeavesAndRoot = 6;
  constexpr double kUsualDistances = 10;
  if (!points.trees || most_leaves(*points.trees) > kMostLeavesAndRoot) return 0;
  const std::size_t size = points.sample.size();
  std::vector<double> distances;
  for (std::size_t i = 0; i < size; ++i)
    distances.push_back(points.distances(i, (i + size / 2) % size));
  std::ranges::sort(distances);
  return kUsualDistances * quantile(distances, 0.5);
}

/// Trees that are far from the rest because they are a small camp are no outliers.
void spare_small_camps(Outliers& outliers, const Labels& camps, std::size_t count) {
  std::vector<int> lead(count);
  for (std::size_t i = 0; i < camps.size(); ++i) {
    if (camps[i] != kNone) lead[camps[i]] += outliers.is_outlier[i] ? 1 : -1;
  }
  for (std::size_t i = 0; i < camps.size(); ++i) {
    if (camps[i] != kNone && lead[camps[i]] >= 0) outliers.is_outlier[i] = false;
  }
}

Labels camps_of_sample(const Camps& camps, const Points& points) {
  return camps.count == 0 ? Labels()
                          : pick(camps.of_tree, pick(points.distinct.first_tree, points.sample));
}

/// Returns the positions of the others in the sample as it was.
std::vector<Index> set_outliers_aside(Structure& structure, Points& points, const Camps& camps,
                                      const Context& context) {
  structure.outliers = find_outliers(points.distances, points.counts, context, least_fence(points));
  spare_small_camps(structure.outliers, camps_of_sample(camps, points), camps.count);
  std::vector<Index> inliers = all_indices(points.sample.size());
  std::erase_if(inliers, [&](Index i) { return structure.outliers.is_outlier[i]; });
  points.keep_in_sample(inliers);
  return inliers;
}

/// The position in the sample of the cluster's most central point, or `kNone` if it has none there.
Index medoid_of(const Labels& labels, Index label, const Points& points) {
  if (std::ranges::count(labels, label) == 0) return kNone;
  const std::vector<double> members = members_of(labels, label);
  std::vector<double> weights(members.size());
  std::ranges::transform(members, points.shares, weights.begin(), std::multiplies());
  return medoid(points.distances, std::ranges::max(weights) > 0 ? weights : members);
}

/// Sets the camps' medoids, and returns the camp of each point of the sample.
Labels label_by_camps(Structure& structure, const Camps& camps, const Points& points) {
  structure.camps = camps.of_tree;
  structure.first_two_camps = camps.first_division;
  Labels labels = camps_of_sample(camps, points);
  std::vector<Index> centres;
  for (Index camp = 0; camp < camps.count; ++camp) {
    const Index centre = medoid_of(labels, camp, points);
    if (centre != kNone) centres.push_back(centre);
    // A sample can miss a small camp, for which its first tree then stands.
    const auto first = std::ranges::find(camps.of_tree, camp) - camps.of_tree.begin();
    structure.medoids.push_back(centre == kNone
                                    ? points.distinct.of_tree[static_cast<std::size_t>(first)]
                                    : points.sample[centre]);
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] != kNone) continue;
    const auto distance = [&](Index centre) { return points.distances(i, centre); };
    labels[i] = centres.empty() ? 0 : labels[std::ranges::min(centres, {}, distance)];
  }
  return labels;
}

/// The camps among the trees that have a point.
Camps camps_among(const Points& points, const Context& context) {
  const bool rooted = points.metric->options.rooted;
  std::vector<Index> kept = all_indices(points.trees->size());
  if (std::erase_if(kept, [&](Index tree) { return points.distinct.of_tree[tree] == kNone; }) == 0)
    return find_camps(*points.trees, rooted, context);
  Camps camps = find_camps(points.trees->subset(kept), rooted, context);
  for (Labels* const labels : {&camps.of_tree, &camps.first_division}) {
    if (labels->empty()) continue;
    Labels of_all(points.trees->size(), kNone);
    for (std::size_t i = 0; i < kept.size(); ++i) of_all[kept[i]] = (*labels)[i];
    *labels = std::move(of_all);
  }
  return camps;
}

/// Camps come first, since they are of all the trees. But a metric of lengths was chosen to see
/// what camps cannot, so its own clusters come before them.
void weigh_evidence(Structure& structure, const Camps& camps, const Points& points,
                    const Context& context) {
  for (const CampCheck& check : camps.checks) structure.checks.push_back(check_of_camps(check));
  if (camps.count > 0) {
    structure.evidence = Structure::Evidence::kCamps;
    structure.deciding = structure.checks.size() - 1;
    if (!find_metric(points.metric->name).uses_lengths(points.metric->options)) return;
  }
  const std::size_t first = structure.checks.size();
  for (Check& check : check_distances(structure.search, points, camps, context))
    structure.checks.push_back(std::move(check));
  if (structure.checks.back().passed) {
    structure.evidence = Structure::Evidence::kSilhouette;
    structure.deciding = first + 1;
  } else if (camps.count == 0) {
    structure.deciding = structure.checks.size() - 1;
  }
}

}  // namespace

Strength Structure::strength() const {
  const Strength own = strength_of(silhouette);
  if (has_clusters()) return std::max(own, Strength::kReasonable);
  return own >= Strength::kReasonable ? Strength::kNone : own;
}

Structure find_structure(Points& points, StructureOptions options, const Context& context) {
  const bool has_splits = points.trees && !find_metric(points.metric->name).unlabelled;
  const Camps camps = options.finds_camps && has_splits ? camps_among(points, context) : Camps();
  Structure structure{.labels = Labels(points.sample.size(), kNone)};
  const std::vector<Index> inliers = options.sets_outliers_aside
                                         ? set_outliers_aside(structure, points, camps, context)
                                         : all_indices(points.sample.size());
  structure.clustered = points.sample;
  const ClusterSearch& search = structure.search =
      options.trials
          ? score_trials(points.distances, points.counts, *std::move(options.trials), context)
          : search_clusters(points.distances, points.counts, options.seed, context);
  weigh_evidence(structure, camps, points, context);

  const bool has_camps = structure.evidence == Structure::Evidence::kCamps;
  Labels labels(inliers.size());
  if (has_camps) {
    labels = label_by_camps(structure, camps, points);
  } else if (search.best) {
    labels = search.trials[*search.best].labels;
  }
  if (const Labels dense = in_order_of_appearance(labels); std::ranges::max(dense) > 0) {
    const Matrix own = silhouettes(points.distances, {&dense, 1}, context);
    structure.silhouettes.assign(own.values().begin(), own.values().end());
    structure.silhouette = has_camps ? mean_of(structure.silhouettes) : search.silhouette();
  }
  if (!structure.has_clusters()) std::ranges::fill(labels, 0);
  for (std::size_t i = 0; i < inliers.size(); ++i) structure.labels[inliers[i]] = labels[i];
  for (Index label = 0; !has_camps && label <= std::ranges::max(labels); ++label)
    structure.medoids.push_back(points.sample[medoid_of(labels, label, points)]);
  return structure;
}

void place_others(Structure& structure, Points& points, Points sample,
                  std::span<ScoredMap* const> maps, const Context& context) {
  // Placing needs the clusters that are in the sample, numbered without gaps.
  std::vector<Index> centres;
  Labels sampled_clusters;
  for (Index label = 0; label < structure.medoids.size(); ++label) {
    const auto found = std::ranges::find(sample.sample, structure.medoids[label]);
    if (found == sample.sample.end()) continue;
    centres.push_back(static_cast<Index>(found - sample.sample.begin()));
    sampled_clusters.push_back(label);
  }
  for (Index& label : structure.labels) {
    if (label == kNone) continue;
    label =
        static_cast<Index>(std::ranges::find(sampled_clusters, label) - sampled_clusters.begin());
  }
  KnownSample known{sample.sample,    std::move(sample.distances), maps.back()->in(2).axes,
                    structure.labels, structure.outliers.fence,    structure.outliers.isolation,
                    sample.counts};
  std::vector<Place> places = place_all(points, std::move(known), centres, *maps.front(), context);

  std::vector<Index> kept = all_indices(places.size());
  std::erase_if(kept, [&](Index point) {
    return places[point].principal.empty() && std::ranges::count(structure.medoids, point) == 0;
  });
  const Labels moved_to = keep_points(points, kept, context);
  if (kept.size() < places.size()) places = pick(places, kept);
  for (std::vector<Index>* const list :
       {&points.sample, &points.sampling->points, &structure.clustered, &structure.medoids})
    *list = pick(moved_to, *list);

  for (ScoredMap* const map : maps) extend_map(*map, places, points.sampling->points);
  structure.labels.clear();
  structure.outliers = {.fence = structure.outliers.fence};
  for (const Place& place : places) {
    structure.outliers.isolation.push_back(place.isolation);
    structure.outliers.is_outlier.push_back(place.label == kNone);
  }
  // Camps are known for every tree, and need no placing.
  const Labels camps =
      structure.camps.empty() ? Labels() : pick(structure.camps, points.distinct.first_tree);
  spare_small_camps(structure.outliers, camps, structure.medoids.size());
  for (std::size_t point = 0; point < places.size(); ++point) {
    Index& label = structure.labels.emplace_back(kNone);
    if (structure.outliers.is_outlier[point]) continue;
    const bool is_known = !camps.empty() && camps[point] != kNone;
    label = is_known ? camps[point] : sampled_clusters[places[point].label];
  }
}

void order_by_weight(Structure& structure, const Points& points) {
  const std::vector<double> shares = shares_of_points(*points.roster, points.distinct);
  std::vector<double> weights(structure.medoids.size());
  for (std::size_t point = 0; point < shares.size(); ++point) {
    if (structure.labels[point] != kNone) weights[structure.labels[point]] += shares[point];
  }
  std::vector<Index> order = all_indices(weights.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index label) { return weights[label]; });
  structure.medoids = pick(structure.medoids, order);
  for (Labels* const labels : {&structure.labels, &structure.camps}) {
    for (Index& label : *labels) {
      if (label != kNone)
        label = static_cast<Index>(std::ranges::find(order, label) - order.begin());
    }
  }
}

TreeGroups groups_of(const Structure& structure, const Topologies& points) {
  TreeGroups groups{.are_clusters = true};
  for (std::size_t cluster = 1; cluster <= structure.medoids.size(); ++cluster)
    groups.names.push_back(fmt::format("cluster {}", cluster));
  for (const Index point : points.of_tree)
    groups.of_tree.push_back(point == kNone ? kNone : structure.labels[point]);
  return groups;
}

}  // namespace treeatlas
