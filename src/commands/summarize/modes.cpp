#include "commands/summarize/modes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "structure/chance_clusters.hpp"
#include "structure/islands.hpp"
#include "treeatlas/points/measured.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/base/text.hpp"
#include "stats/centres.hpp"
#include "treeatlas/stats/cluster_search.hpp"
#include "treeatlas/stats/outliers.hpp"
#include "tree/node_summaries.hpp"

namespace treeatlas {
namespace {

constexpr double kDisagreement = 0.3;
/// Frequencies among fewer trees differ by that much by chance.
constexpr std::size_t kFewestTreesInRun = 10;
constexpr std::size_t kSampleTrees = 200;

/// Labels the trees with `label(batch)`, a group below `groups` or `kNone` for each, and makes
/// modes of the groups that have any weight.
Modes modes_by(const TreeStream& trees, std::size_t groups,
               const std::function<Labels(const TreeSet&)>& label) {
  Modes modes;
  std::vector<double> weights(groups);
  trees.for_each([&](const TreeSet& batch) {
    const Labels labels = label(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (labels[i] != kNone) weights[labels[i]] += batch.info(i).weight;
      modes.of_tree.push_back(labels[i]);
    }
  });
  std::vector<Index> order = all_indices(groups);
  std::ranges::stable_sort(order, std::greater(), [&](Index group) { return weights[group]; });
  std::vector<Index> mode_of(groups, kNone);
  for (const Index group : order) {
    if (weights[group] > 0) mode_of[group] = static_cast<Index>(modes.count++);
  }
  for (Index& mode : modes.of_tree) {
    if (mode != kNone) mode = mode_of[mode];
  }
  return modes;
}

/// For each two of the `runs`, the largest difference in a clade's frequency, which is exact
/// wherever it is above `kDisagreement`.
Matrix largest_differences(const CladeStream& stream, const CladeCounts& counts,
                           const Survey& survey, std::span<const Index> runs) {
  const std::vector<double> totals = pick(survey.run_weights, runs);
  const double least = kDisagreement * std::ranges::min(totals);
  std::vector<Fingerprint> clades;
  for (const auto& [print, count] : counts.clades) {
    if (count.weight >= least) clades.push_back(print);
  }
  std::vector<Index> column_of(survey.run_weights.size(), kNone);
  for (Index i = 0; i < runs.size(); ++i) column_of[runs[i]] = i;
  const Matrix weights = stream.weights_by_run(clades, column_of, runs.size());
  Matrix largest(runs.size(), runs.size());
  for (std::size_t row = 0; row < clades.size(); ++row) {
    for (std::size_t a = 0; a < runs.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const double difference = weights(row, a) / totals[a] - weights(row, b) / totals[b];
        largest(a, b) = std::max(largest(a, b), std::abs(difference));
      }
    }
  }
  return largest;
}

std::size_t sample_size(const TreeStream& trees, const Survey& survey) {
  if (survey.trees >= kSampleTrees || !survey.weights_differ)
    return std::min(kSampleTrees, survey.trees);
  return weighed_size(weights_of(trees.collect()));
}

/// All of a few trees of equal weight; else one from each of some equal stretches of the weight, so
/// that a heavy tree comes many times.
TreeSet sample_of(const TreeStream& trees, const Survey& survey, std::uint64_t seed) {
  const std::size_t size = sample_size(trees, survey);
  const double stretch = survey.weight / static_cast<double>(size);
  TreeSet sample = survey.first.empty_copy();
  const auto next = [&] {
    return (static_cast<double>(sample.size()) + RandomStream(seed, sample.size()).uniform()) *
           stretch;
  };
  double passed = 0;
  trees.for_each([&](const TreeSet& batch) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      passed += batch.info(i).weight;
      while (sample.size() < size && next() < passed) {
        TreeInfo info = batch.info(i);
        info.weight = 1;
        sample.add(batch[i], std::move(info));
      }
    }
  });
  return sample;
}

struct SampleClusters {
  MetricChoice metric;
  double silhouette = kNA;
  /// Empty without reasonable structure.
  std::vector<Index> medoids;
};

/// As `explore` does: among the distinct topologies that are not outliers.
SampleClusters cluster_sample(const TreeSet& sample, const MetricChoice& metric, std::uint64_t seed,
                              const Context& context) {
  const Points points = points_of(sample, metric, context);
  Matrix distances = *points.distances;
  const Outliers outliers = find_outliers(distances, points.counts(), context);
  std::vector<Index> inliers = all_indices(distances.rows());
  std::erase_if(inliers, [&](Index point) { return outliers.is_outlier[point]; });
  distances.keep_points(inliers);
  const std::vector<std::size_t> counts = pick(points.counts(), inliers);
  ClusterSearch search = search_clusters(distances, counts, seed, context);
  discount_chance(
      search,
      {sample.subset(pick(points.distinct.first_tree, inliers)), *points.metric, distances, counts},
      seed, context);
  SampleClusters found{*points.metric, search.silhouette()};
  for (Index cluster = 0; search.finds_clusters() && cluster < search.best_k(); ++cluster) {
    std::vector<double> weights(inliers.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (search.trials[*search.best].labels[i] == cluster)
        weights[i] = static_cast<double>(counts[i]);
    }
    found.medoids.push_back(points.distinct.first_tree[inliers[medoid(distances, weights)]]);
  }
  return found;
}

SampleClusters islands_of(const TreeSet& sample, const Topologies& distinct, bool rooted,
                          const Context& context) {
  SampleClusters found{{"rf", {.rooted = rooted}}};
  for (const Island& island :
       find_islands(sample, distinct, cluster_sizes(distinct.of_tree), rooted, context))
    found.medoids.push_back(island.tree);
  return found;
}

/// A tree that agrees with two medoids on all that they share is in neither's mode.
Labels nearest_medoids(const TreeSet& batch, const TreeSet& medoids, const MetricChoice& metric,
                       const Context& context) {
  TreeSet all = medoids;
  for (std::size_t i = 0; i < batch.size(); ++i) all.add(batch[i], batch.info(i));
  const Matrix distances = distances_against(all, medoids.size(), metric, context);
  Labels labels(batch.size(), kNone);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    std::size_t agreeing = 0;
    for (Index centre = 0; centre < medoids.size(); ++centre) {
      if (std::isnan(distances(centre, i))) continue;
      agreeing += distances(centre, i) == 0 ? 1 : 0;
      if (labels[i] == kNone || distances(centre, i) < distances(labels[i], i)) labels[i] = centre;
    }
    if (agreeing > 1) labels[i] = kNone;
  }
  return labels;
}

}  // namespace

Modes modes_of_runs(const CladeStream& stream, const CladeCounts& counts, const Survey& survey) {
  constexpr double kRounding = 1e-12;
  std::vector<Index> runs = all_indices(survey.run_trees.size());
  std::erase_if(runs, [&](Index run) {
    return survey.run_trees[run] < kFewestTreesInRun || survey.run_weights[run] == 0;
  });
  if (runs.size() < 2 || runs.size() > kMostRunsCompared) return {};
  const Matrix largest = largest_differences(stream, counts, survey, runs);
  // Each run joins the first group with all of whose runs it agrees.
  std::vector<std::vector<Index>> groups;
  std::vector<Index> group_of(survey.run_trees.size(), kNone);
  for (Index i = 0; i < runs.size(); ++i) {
    const auto agrees = [&](Index other) { return largest(i, other) <= kDisagreement + kRounding; };
    Index group = 0;
    while (group < groups.size() && !std::ranges::all_of(groups[group], agrees)) ++group;
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(i);
    group_of[runs[i]] = group;
  }
  if (groups.size() < 2) return {};
  Modes modes = modes_by(stream.trees(), groups.size(), [&](const TreeSet& batch) {
    Labels labels;
    for (std::size_t i = 0; i < batch.size(); ++i) labels.push_back(group_of[batch.info(i).run]);
    return labels;
  });
  modes.from = "runs";
  modes.remark = fmt::format(
      "the runs disagree: a {}'s frequency differs by {:.3f} between two of them, and over {} is "
      "bad",
      stream.rooted() ? "clade" : "split", std::ranges::max(largest.values()), kDisagreement);
  return modes;
}

Modes modes_of_clusters(const TreeStream& trees, const Survey& survey, bool rooted,
                        std::uint64_t seed, const Context& context) {
  if (survey.trees < kFewestToCluster && !survey.weights_differ) return {};
  const Context quiet{.threads = context.threads, .should_stop = context.should_stop};
  const TreeSet sample = sample_of(trees, survey, seed);
  const Topologies distinct = distinct_topologies(sample, rooted, quiet);
  SampleClusters found;
  try {
    // 'rf' is far quicker than 'cid', so it says first whether there is anything to look at.
    if (distinct.first_tree.size() >= kFewestToCluster &&
        structure_of(cluster_sample(sample, {"rf", {.rooted = rooted}}, seed, quiet).silhouette) !=
            Structure::kNone)
      found = cluster_sample(sample, {"cid", {.rooted = rooted}}, seed, quiet);
    if (found.medoids.empty()) found = islands_of(sample, distinct, rooted, quiet);
  } catch (const InputError& error) {
    return {.remark = fmt::format("clusters were not looked for ({})", error.what())};
  }
  if (found.medoids.empty()) return {};
  const TreeSet medoids = sample.subset(found.medoids);
  if (survey.with_other_taxa)
    found.metric.options.shared_taxa = found.metric.options.normalize = true;
  Modes modes = modes_by(trees, medoids.size(), [&](const TreeSet& batch) {
    return nearest_medoids(batch, medoids, found.metric, quiet);
  });
  if (modes.count < 2) return {};
  modes.from = "clusters";
  modes.remark = fmt::format("the trees fall into {} clusters ({}{})", modes.count,
                             std::isnan(found.silhouette)
                                 ? "common topologies more than one rearrangement apart"
                                 : fmt::format("silhouette {:.2f} under 'cid'", found.silhouette),
                             sample.size() == survey.trees && !survey.weights_differ
                                 ? ""
                                 : fmt::format(", in a sample of {}", sample.size()));
  return modes;
}

}  // namespace treeatlas
