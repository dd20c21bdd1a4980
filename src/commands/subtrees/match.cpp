// Distances between clouds, and clusters by those distances.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "commands/subtrees/parts.hpp"
#include "space/drivers.hpp"
#include "stats/bottleneck.hpp"
#include "stats/descriptive.hpp"
#include "stats/hierarchical.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using Pair = std::pair<Index, Index>;

std::vector<Pair> pairs_among(std::size_t count) {
  constexpr double kBytesPerPair = 400;
  if (count < 2)
    throw InputError("there is one cloud, and this compares two or more; give more trees");
  require_memory(kBytesPerPair * Subsets::possible(count, 2), "a table of every pair",
                 "keep fewer trees with --thin");
  std::vector<Pair> pairs;
  for (Index a = 0; a < count; ++a) {
    for (Index b = a + 1; b < count; ++b) pairs.emplace_back(a, b);
  }
  return pairs;
}

struct LabelledMatching {
  Matrix largest;
  Matrix mean;
  /// The distances between subtrees on the same leaves, or a sample if they are very many.
  std::vector<double> each;
};

/// A histogram of so many distances has shares within about 0.001 of those of all.
constexpr double kMostDistancesKept = 1e6;

void keep_distances(const Matrix& distances, double chance, RandomStream random,
                    std::vector<double>& kept) {
  for (std::size_t a = 1; a < distances.rows(); ++a) {
    for (const double distance : distances.row(a).first(a)) {
      if (!std::isnan(distance) && (chance >= 1 || random.uniform() < chance))
        kept.push_back(distance);
    }
  }
}

/// The share of the distances between subtrees that are kept for their distribution.
double share_kept(const Clouds& clouds) {
  return kMostDistancesKept / Subsets::possible(clouds.clouds.size(), 2) /
         static_cast<double>(clouds.clouds.front().trees.size());
}

LabelledMatching match_labelled(const Clouds& clouds, const Context& context) {
  const std::size_t count = clouds.clouds.size();
  const std::size_t sets = clouds.clouds.front().trees.size();
  require_few_distances(clouds, static_cast<double>(sets));
  LabelledMatching found{checked_matrix(count, count), checked_matrix(count, count)};
  const std::span<double> largest = found.largest.values();
  const std::span<double> mean = found.mean.values();
  for (std::size_t set = 0; set < sets; ++set) {
    const Matrix distances = distances_on_set(clouds, set, context);
    for (std::size_t i = 0; i < largest.size(); ++i) {
      largest[i] = std::max(largest[i], distances.values()[i]);
      mean[i] += distances.values()[i];
    }
    keep_distances(distances, share_kept(clouds), {kDefaultSeed, set}, found.each);
    context.progress("matching", set + 1, sets);
  }
  for (double& sum : mean) sum /= static_cast<double>(sets);
  return found;
}

Matrix match_unlabelled(const Clouds& clouds, const Context& context) {
  const std::size_t size = clouds.clouds.front().trees.size();
  for (const Cloud& cloud : clouds.clouds) {
    if (cloud.trees.size() != size)
      throw InputError("only clouds of one size can be matched; draw them with -n");
  }
  require_few_distances(clouds, std::pow(size, 2));
  const std::vector<Pair> pairs = pairs_among(clouds.clouds.size());
  const auto distances =
      measure(trees_of(clouds), clouds.metric.name, clouds.metric.options, context);
  const std::vector<Index> all = all_indices(distances->size());
  Matrix matched = checked_matrix(clouds.clouds.size(), clouds.clouds.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [a, b] = pairs[i];
    matched(a, b) = matched(b, a) =
        bottleneck(cross_pairs(*distances, std::span(all).subspan(a * size, size),
                               std::span(all).subspan(b * size, size), context, {}));
    context.progress("matching", i + 1, pairs.size());
  }
  return matched;
}

/// For each tree, the most edges that any of the sets merges into one.
std::vector<std::size_t> most_merged(const TreeSet& trees, const LeafSets& sets, bool rooted,
                                     const Context& context) {
  std::vector<std::size_t> most(trees.size());
  parallel_for(context, trees.size(), [&](std::size_t tree) {
    const Restrictor restrictor(trees[tree]);
    for (std::size_t set = 0; set < sets.sets.size(); ++set)
      most[tree] = std::max(most[tree], restrictor.most_merged(sets[set], rooted));
  });
  return most;
}

/// The table's numbers, with a row for each pair under each k. There may be tens of millions.
struct MatchColumns {
  Table::Numbers k, subtrees, mean, labelled, unlabelled, merged;
};

Table match_table(MatchColumns columns, std::span<const Pair> pairs, const TreeSet& whole,
                  const MetricChoice& metric, const Context& context) {
  const DistanceMatrix distances = all_pairs(*distances_among(whole, metric, context), context, {});
  const std::size_t rows = columns.k.size();
  const auto pair = [&](std::size_t row) { return pairs[row % pairs.size()]; };
  const auto distance = [&](std::size_t row) { return distances.condensed()[row % pairs.size()]; };
  Table table;
  table.add("tree1", rows, [&](std::size_t row) { return whole.info(pair(row).first).name; });
  table.add("tree2", rows, [&](std::size_t row) { return whole.info(pair(row).second).name; });
  table.add("k", std::move(columns.k));
  table.add("subtrees", std::move(columns.subtrees));
  table.add("whole", rows, distance);
  table.add("mean", std::move(columns.mean));
  table.add("labelled", std::move(columns.labelled));
  if (!columns.unlabelled.empty()) table.add("unlabelled", std::move(columns.unlabelled));
  const bool is_bhv = find_metric(metric.name).space == Metric::Space::kBhv;
  if (!is_bhv || metric.options.normalize || !metric.options.pendants) return table;
  Table::Numbers bounds(rows);
  for (std::size_t row = 0; row < rows; ++row)
    bounds[row] = std::sqrt(columns.merged[row]) * distance(row);
  table.add("merged", std::move(columns.merged));
  table.add("bound", std::move(bounds));
  return table;
}

struct Distribution {
  std::size_t k;
  std::vector<double> sorted;
};

/// Histograms on the same bins, with a row for each k and each bin.
Table distribution_table(std::span<const Distribution> all) {
  constexpr std::size_t kBins = 30;
  double widest = 0;
  for (const auto& [k, sorted] : all) widest = std::max(widest, sorted.empty() ? 0 : sorted.back());
  const double width = (widest > 0 ? widest : 1) / kBins;
  std::vector<double> shares(all.size() * kBins);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::span<double> own = std::span(shares).subspan(i * kBins, kBins);
    for (const double distance : all[i].sorted)
      ++own[std::min(kBins - 1, static_cast<std::size_t>(distance / width))];
    for (double& share : own) share /= static_cast<double>(all[i].sorted.size());
  }
  const auto edge = [&](std::size_t bin) { return width * static_cast<double>(bin); };
  Table table;
  table.add("k", shares.size(), [&](std::size_t row) { return all[row / kBins].k; });
  table.add("from", shares.size(), [&](std::size_t row) { return edge(row % kBins); });
  table.add("to", shares.size(), [&](std::size_t row) { return edge(row % kBins + 1); });
  table.add("share", shares);
  return table;
}

std::string on_distribution(const Distribution& found) {
  const std::vector<double>& sorted = found.sorted;
  return fmt::format(
      "Subtrees on the same {} leaves are a median of {:.3g} apart, and nine in ten are from "
      "{:.3g} "
      "to {:.3g}.",
      found.k, quantile(sorted, 0.5), quantile(sorted, 0.05), quantile(sorted, 0.95));
}

/// The trees on these leaves alone.
TreeSet pruned_to(const TreeSet& trees, std::span<const TaxonId> leaves) {
  TreeSet pruned = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i)
    pruned.add(Restrictor(trees[i]).restricted(leaves, leaves), trees.info(i));
  return pruned;
}

}  // namespace

void require_few_distances(const Clouds& clouds, double each) {
  constexpr double kMostDistances = 2e9;
  const double count = each * static_cast<double>(clouds.clouds.size()) *
                       static_cast<double>(clouds.clouds.size() - 1) / 2;
  if (count <= kMostDistances) return;
  throw InputError(
      fmt::format("comparing {} clouds takes {:.2g} distances, and the limit is {:.0g}; "
                  "draw fewer subtrees with -n, or keep fewer trees with --thin",
                  clouds.clouds.size(), count, kMostDistances));
}

Matrix distances_on_set(const Clouds& clouds, std::size_t set, const Context& context) {
  TreeSet trees = clouds.clouds.front().trees.empty_copy();
  for (const Cloud& cloud : clouds.clouds) trees.add(cloud.trees[set], cloud.trees.info(set));
  const Context quiet = context.quiet();
  return square_matrix(*measure(trees, clouds.metric.name, clouds.metric.options, quiet), quiet);
}

CloudReport match_clouds(const TreeSet& trees, CloudOptions options, std::size_t last_k,
                         bool unlabelled, const Context& context) {
  const std::vector<Pair> pairs = pairs_among(trees.size());
  const std::vector<TaxonId> leaves = ordered_leaves(trees, options, context);
  std::vector<LeafSets> sets_of_k;
  do {
    sets_of_k.push_back(choose_sets(leaves, trees.size(), options));
  } while (++options.k <= last_k);
  const TreeSet whole = pruned_to(trees, leaves);
  CloudReport report;
  MatchColumns columns;
  std::vector<Distribution> distributions;
  bool keeps_all = true;
  for (const LeafSets& sets : sets_of_k) {
    const Clouds clouds = clouds_of(trees, sets, options.metric, context);
    const Matrix free = unlabelled ? match_unlabelled(clouds, context) : Matrix();
    LabelledMatching found = match_labelled(clouds, context);
    const auto merged = most_merged(whole, sets, clouds.metric.options.rooted, context);
    columns.k.insert(columns.k.end(), pairs.size(), static_cast<double>(sets.sets.k()));
    columns.subtrees.resize(columns.k.size(), static_cast<double>(sets.sets.size()));
    for (const auto& [a, b] : pairs) {
      columns.mean.push_back(found.mean(a, b));
      columns.labelled.push_back(found.largest(a, b));
      if (unlabelled) columns.unlabelled.push_back(free(a, b));
      columns.merged.push_back(static_cast<double>(std::max(merged[a], merged[b])));
    }
    std::ranges::sort(found.each);
    const Distribution& own = distributions.emplace_back(sets.sets.k(), std::move(found.each));
    if (!own.sorted.empty()) report.findings.push_back(on_distribution(own));
    keeps_all = keeps_all && share_kept(clouds) >= 1;
    report.metric = clouds.metric;
    if (!sets.caveat.empty()) report.caveats.push_back(sets.caveat);
  }
  if (!report.caveats.empty())
    report.caveats.emplace_back(
        "the labelled distance of a sample is at most that of all the sets");
  if (!keeps_all)
    report.caveats.emplace_back("each distribution is of a sample of about a million distances");
  if (std::string caveat = approximation_of(report.metric, whole); !caveat.empty())
    report.caveats.push_back(std::move(caveat));
  report.tables = {{"pairs", match_table(std::move(columns), pairs, whole, report.metric, context)},
                   {"distributions", distribution_table(distributions)}};
  return report;
}

CloudReport cluster_clouds(const Clouds& clouds, const CloudClustering& options,
                           const Context& context) {
  const std::vector<Pair> pairs = pairs_among(clouds.clouds.size());
  if (options.clusters < 1 || options.clusters > clouds.clouds.size()) {
    throw InputError(fmt::format("{} clouds cannot make {}; choose fewer --clusters",
                                 clouds.clouds.size(), counted(options.clusters, "cluster")));
  }
  const bool unlabelled = options.unlabelled || !clouds.paired;
  const Matrix distances =
      unlabelled ? match_unlabelled(clouds, context) : match_labelled(clouds, context).largest;
  const std::vector<Merge> merges = agglomerate(distances, options.linkage, nullptr, context);
  const auto name = [&](Index cloud) { return clouds.clouds[cloud].name; };
  Table labels;
  labels.add_each("cloud", clouds.clouds, &Cloud::name);
  labels.add_each("cluster", cut_hierarchy(merges, options.clusters),
                  [](Index i) { return i + 1; });
  Table steps;
  steps.add_each("first", merges, [&](const Merge& merge) { return name(merge.first); });
  steps.add_each("second", merges, [&](const Merge& merge) { return name(merge.second); });
  steps.add_each("height", merges, &Merge::height);
  Table apart;
  apart.add_each("first", pairs, [&](Pair pair) { return name(pair.first); });
  apart.add_each("second", pairs, [&](Pair pair) { return name(pair.second); });
  apart.add_each("distance", pairs, [&](Pair pair) { return distances(pair.first, pair.second); });
  CloudReport report = report_on(clouds);
  report.tables = {{"clusters", labels}, {"merges", steps}, {"distances", apart}};
  report.findings = {fmt::format("{} clouds in {}, by their {} matching distances.",
                                 clouds.clouds.size(), counted(options.clusters, "cluster"),
                                 unlabelled ? "unlabelled" : "labelled")};
  return report;
}

}  // namespace treeatlas
