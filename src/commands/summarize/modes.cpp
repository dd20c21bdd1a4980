#include "commands/summarize/modes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "points/measure.hpp"
#include "stats/centres.hpp"
#include "stats/run_chance.hpp"
#include "structure/find_structure.hpp"
#include "tree/node_summaries.hpp"
#include "tree/split_tracer.hpp"
#include "tree/weighted_sample.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/structure/contrast.hpp"

namespace treeatlas {
namespace {

/// A smaller difference in frequency may be real, but is not worth a tree for each run.
constexpr double kDisagreement = 0.3;
/// Fewer trees do not show how far they depend on one another.
constexpr std::size_t kFewestTreesInRun = 10;
/// A first look for clusters takes so many distinct trees.
constexpr std::size_t kFirstLook = 200;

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

/// Some splits, or clades, and their frequencies in each of some runs.
struct CommonSplits {
  std::vector<Fingerprint> prints;
  Matrix frequencies;
};

/// Those that `converge` compares.
CommonSplits common_splits(const CladeStream& stream, const CladeCounts& counts,
                           const Survey& survey, std::span<const Index> runs) {
  const std::vector<double> totals = pick(survey.run_weights, runs);
  const double least = kLeastSplitFrequency * std::ranges::min(totals);
  std::vector<Fingerprint> candidates;
  for (const auto& [print, count] : counts.clades) {
    if (count.weight >= least) candidates.push_back(print);
  }
  std::vector<Index> column_of(survey.run_weights.size(), kNone);
  for (Index i = 0; i < runs.size(); ++i) column_of[runs[i]] = i;
  Matrix shares = stream.weights_by_run(candidates, column_of, runs.size());
  CommonSplits common;
  std::vector<double> frequencies;
  for (std::size_t row = 0; row < candidates.size(); ++row) {
    for (std::size_t run = 0; run < runs.size(); ++run) shares(row, run) /= totals[run];
    if (std::ranges::max(shares.row(row)) < kLeastSplitFrequency) continue;
    common.prints.push_back(candidates[row]);
    frequencies.append_range(shares.row(row));
  }
  common.frequencies = Matrix(common.prints.size(), runs.size(), std::move(frequencies));
  return common;
}

/// Weighted trees are in no order, and each run is worth the trees that its weights stand for.
RunFrequencies worth_of_weights(const CladeStream& stream, const CommonSplits& common,
                                const Survey& survey, std::span<const Index> runs) {
  std::vector<std::vector<double>> weights(survey.run_weights.size());
  stream.trees().for_each([&](const TreeSet& batch) {
    for (std::size_t i = 0; i < batch.size(); ++i)
      weights[batch.info(i).run].push_back(batch.info(i).weight);
  });
  RunFrequencies found{common.frequencies, Matrix(common.prints.size(), runs.size(), kNA)};
  for (const Index run : runs)
    found.steps.push_back(static_cast<double>(weighed_size(std::move(weights[run]))));
  return found;
}

/// The effective size of each split in each run. Runs whose traces would take much memory are
/// thinned, which can only lower it.
RunFrequencies worth_of_traces(const CladeStream& stream, const CommonSplits& common,
                               const Survey& survey, std::span<const Index> runs) {
  constexpr std::size_t kMostBits = 400'000'000;
  const std::size_t step = common.prints.size() * survey.trees / kMostBits + 1;
  std::vector<Fingerprint> leaf_prints(survey.first.taxa().size());
  for (const TaxonId taxon : survey.first[0].taxa()) leaf_prints[taxon] = stream.print_of(taxon);
  const SplitTracer tracer(std::move(leaf_prints), common.prints, stream.rooted());
  std::vector<BitTraces> traces(runs.size());
  std::vector<std::size_t> seen(runs.size());
  stream.trees().for_each([&](const TreeSet& batch) {
    std::vector<std::vector<Index>> of_run = batch.trees_by_run();
    for (std::size_t i = 0; i < runs.size(); ++i) {
      std::vector<Index> chosen;
      for (const Index tree : of_run[runs[i]]) {
        if (seen[i]++ % step == 0) chosen.push_back(tree);
      }
      tracer.extend(traces[i], batch, chosen, stream.context());
    }
  });
  return frequencies_of(traces, stream.context());
}

/// For each two of the `runs`, the largest difference in a clade's frequency that is both over
/// `kDisagreement` and beyond chance, or 0.
Matrix largest_differences(const CladeStream& stream, const CladeCounts& counts,
                           const Survey& survey, std::span<const Index> runs) {
  constexpr double kRounding = 1e-12;
  const CommonSplits common = common_splits(stream, counts, survey, runs);
  // The traces take another pass over the trees, which runs that agree are spared.
  std::optional<FrequencyChance> chance;
  const auto worth = survey.weights_differ ? worth_of_weights : worth_of_traces;
  Matrix largest(runs.size(), runs.size());
  for (std::size_t row = 0; row < common.prints.size(); ++row) {
    for (std::size_t a = 0; a < runs.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const double difference = std::abs(common.frequencies(row, a) - common.frequencies(row, b));
        if (difference <= std::max(largest(a, b), kDisagreement + kRounding)) continue;
        if (!chance) chance.emplace(worth(stream, common, survey, runs));
        if (chance->differs(row, a, b)) largest(a, b) = difference;
      }
    }
  }
  return largest;
}

/// All the trees if they fit in about 100 MB, and otherwise one from each of as many equal
/// stretches of their weight as do.
TreeSet trees_to_search(const TreeStream& trees, const Survey& survey, std::uint64_t seed) {
  constexpr std::size_t kMostNodesHeld = 4'000'000;
  const std::size_t size = std::max(kFirstLook, kMostNodesHeld / survey.first[0].nodes().size());
  if (survey.trees <= size) return trees.collect(TreeStream::Notes::kNeedless);
  return sample_by_weight(trees, survey.weight, size, {seed, 0});
}

/// The search of `explore`. Camps are quick to find, but clustering distances costs many times what
/// a summary does. So that is done in full only if a first look under the quick 'rf' finds some
/// structure, and one under 'cid' comes near to clusters.
std::pair<Points, Structure> search_for_modes(const TreeSet& trees, bool rooted, std::uint64_t seed,
                                              const Context& context) {
  // The silhouette of a first look is seldom off by this much.
  constexpr double kMargin = 0.1;
  const auto look = [&](const char* metric, std::size_t size, bool finds_camps = false) {
    Points points = measure_distinct(trees, {metric, {.rooted = rooted}}, {.size = size}, seed,
                                     Incomparable::kLeaveOut, 0, context);
    Structure structure =
        find_structure(points, {.seed = seed, .finds_camps = finds_camps}, context);
    return std::pair(std::move(points), std::move(structure));
  };
  auto found = look("rf", kFirstLook, true);
  // Distances add nothing to camps, nor to the lack of them where taxa are missing or one wanders.
  const std::string_view deciding = found.second.deciding_check().name;
  if (!found.second.camps.empty() || deciding == "wanderers" || !trees.all_have_same_taxa() ||
      strength_of(found.second.search.silhouette()) == Strength::kNone)
    return found;
  found = look("cid", kFirstLook);
  const bool is_near = found.second.search.silhouette() > kReasonableSilhouette - kMargin;
  return found.first.sampling && is_near ? look("cid", 0) : std::move(found);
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
    const auto agrees = [&](Index other) { return largest(i, other) == 0; };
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
      "the runs disagree: a {}'s frequency differs by {:.3f} between two of them, which is "
      "beyond chance",
      stream.rooted() ? "clade" : "split", std::ranges::max(largest.values()));
  return modes;
}

Modes modes_of_clusters(const TreeStream& trees, const Survey& survey, bool rooted,
                        std::uint64_t seed, const Context& context) {
  if (survey.trees < kFewestToCluster && !survey.weights_differ) return {};
  const Context quiet = context.quiet();
  TreeSet searched = trees_to_search(trees, survey, seed);
  searched.set_sample({.rooted = rooted});
  Points points;
  Structure structure;
  try {
    std::tie(points, structure) = search_for_modes(searched, rooted, seed, quiet);
  } catch (const InputError& error) {
    return {.remark = fmt::format("clusters were not looked for ({})", error.what())};
  }
  if (!structure.has_clusters()) return {};
  const bool has_camps = !structure.camps.empty();
  const TreeSet medoids = searched.subset(pick(points.distinct.first_tree, structure.medoids));
  Modes modes =
      modes_by(trees, medoids.size(), [&, seen = std::ptrdiff_t{0}](const TreeSet& batch) mutable {
        if (!has_camps || searched.size() < survey.trees)
          return nearest_medoids(batch, medoids, *points.metric, quiet);
        const auto first = structure.camps.begin() + seen;
        seen += static_cast<std::ptrdiff_t>(batch.size());
        return Labels(first, structure.camps.begin() + seen);
      });
  if (modes.count < 2) return {};
  modes.from = "clusters";
  const std::size_t sampled =
      points.sampling && !has_camps ? points.sampling->points.size() : searched.size();
  modes.remark =
      fmt::format("the trees fall into {} clusters ({}{})", modes.count,
                  has_camps ? "several splits come and go together"
                            : fmt::format("silhouette {:.2f} under 'cid'", structure.silhouette),
                  sampled == survey.trees ? "" : fmt::format(", in a sample of {}", sampled));
  return modes;
}

}  // namespace treeatlas
