#include "points/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "load/remarks.hpp"
#include "points/estimated_distances.hpp"
#include "points/sample_plan.hpp"
#include "space/drivers.hpp"
#include "stats/centres.hpp"
#include "stats/undefined.hpp"
#include "tree/sample.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

void sample_every_point(Points& points) {
  points.sample = all_indices(points.size());
  points.counts = weighed_counts(*points.roster, points.distinct.of_tree);
  points.shares = shares_of_points(*points.roster, points.distinct);
}

/// The error for a set of which half, such as this tree, cannot be compared.
InputError unrelated(const Points& points, Index tree, const Context& context) {
  const MetricOptions& options = points.metric->options;
  const bool uses_lengths = find_metric(points.metric->name).uses_lengths(options);
  const std::string complaint = fmt::format(
      "shares under {} taxa with most other trees, and so do at least half of them; give the same "
      "taxon the same name in every tree, or explore sets of related trees apart",
      fewest_shared_taxa(options.rooted, uses_lengths));
  return points.trees->error(tree, with_spelling_questions(complaint, *points.trees, context));
}

void leave_out_incomparable(Points& points, const Context& context) {
  const std::vector<Index> kept = comparable_points(points.distances, points.counts);
  if (!points.sampling) {
    keep_points(points, kept, context);
    points.distances.keep_points(kept);
    return sample_every_point(points);
  }
  // Whether such a point is left out of the results is decided when all the points are placed.
  if (2 * kept.size() > points.sample.size()) return points.keep_in_sample(kept);
  const Index first = points.sample[first_incomparable(points.distances, points.counts)];
  throw unrelated(points, points.distinct.first_tree[first], context);
}

void tell_of_shared_taxa(Points& points, const Context& context) {
  points.caveats.emplace_back(
      "the trees' taxa differ, so each pair is compared on those it shares, with normalised "
      "distances");
  if (points.estimated_pairs > 0) {
    points.caveats.push_back(
        fmt::format("for {} with too few shared taxa, the distance is an estimate: the two trees' "
                    "mean distance to the rest",
                    counted(points.estimated_pairs, "pair")));
  }
  for (const std::string& caveat : points.caveats) context.notice(caveat);
}

}  // namespace

void Points::keep_in_sample(std::span<const Index> positions) {
  sample = pick(sample, positions);
  counts = pick(counts, positions);
  shares = pick(shares, positions);
  if (distances.rows() > 0) distances.keep_points(positions);
}

std::vector<double> shares_of_points(const Roster& trees, const Topologies& distinct) {
  const std::vector<double> weights = weights_of(trees);
  std::vector<double> shares(distinct.first_tree.size());
  double total = 0;
  for (std::size_t tree = 0; tree < weights.size(); ++tree) {
    if (distinct.of_tree[tree] == kNone) continue;
    shares[distinct.of_tree[tree]] += weights[tree];
    total += weights[tree];
  }
  for (double& share : shares) share /= total;
  return shares;
}

Points find_points(const TreeSet& trees, const MetricChoice& metric, Repeats repeats,
                   const Context& context) {
  // Every subset that is taken later must be what the whole is.
  const auto own = std::make_shared<TreeSet>(trees);
  own->set_sample(sample_of(trees));
  Points points{own, own, settled_for_analysis(metric, *own, context)};
  if (repeats == Repeats::kMerged) {
    points.distinct = distinct_under(*points.metric, *own, context);
  } else {
    check_trees(*own, find_metric(points.metric->name), points.metric->options);
    points.distinct = {all_indices(own->size()), all_indices(own->size())};
  }
  sample_every_point(points);
  return points;
}

void draw_sample(Points& points, std::size_t size, RandomStream random) {
  constexpr double kCommon = 0.01;
  if (size >= points.sample.size()) return;
  const auto trees = static_cast<double>(std::reduce(points.counts.begin(), points.counts.end()));
  const auto mass = [&](Index i) {
    return std::max(points.shares[i], static_cast<double>(points.counts[i]) / trees);
  };
  std::vector<Index> order = all_indices(points.sample.size());
  std::ranges::stable_sort(order, std::greater(), mass);
  std::size_t common = 0;
  while (common < size / 5 && mass(order[common]) >= kCommon &&
         mass(order[common]) > mass(order[size / 5]))
    ++common;
  std::vector<Index> rare(order.begin() + static_cast<std::ptrdiff_t>(common), order.end());
  std::ranges::sort(rare);

  const auto drawn = static_cast<double>(size - common);
  double count = 0;
  double share = 0;
  for (const Index i : rare) {
    count += static_cast<double>(points.counts[i]) / drawn;
    share += points.shares[i] / drawn;
  }
  order.resize(common);
  for (const Index i : pick(rare, random.sample(rare.size(), size - common))) {
    order.push_back(i);
    points.counts[i] = static_cast<std::size_t>(std::lround(count));
    points.shares[i] = share;
  }
  std::ranges::sort(order);
  points.keep_in_sample(order);
}

void measure_sample(Points& points, Incomparable incomparable_points, const Context& context) {
  const MetricChoice& metric = *points.metric;
  if (!points.sampling && points.sample.size() == points.size()) {
    points.distances =
        square_distances(points.trees_of_points(), metric, context.without_notices());
  } else {
    if (!points.prepare) points.prepare = prepare_on_demand(points, metric, context);
    points.distances =
        square_matrix(*points.prepare(points.sample), context, metric.name + " distances");
  }
  if (taxa_differ(metric, *points.trees)) {
    if (incomparable_points == Incomparable::kLeaveOut) leave_out_incomparable(points, context);
    const bool refuses = incomparable_points == Incomparable::kRefuse;
    if (const Index apart = refuses ? first_incomparable(points.distances, points.counts) : kNone;
        apart != kNone)
      throw incomparable(*points.trees, points.distinct.first_tree[points.sample[apart]], context);
    points.estimated_pairs = estimate_undefined(points.distances);
    if (refuses) tell_of_shared_taxa(points, context);
  }
  if (std::string caveat = approximation_of(metric, *points.trees); !caveat.empty())
    points.caveats.push_back(std::move(caveat));
  if (points.sampling) points.sampling->points = points.sample;
}

Points points_of(const TreeSet& trees, const MetricChoice& metric, const Context& context) {
  Points points = find_points(trees, metric, Repeats::kMerged, context);
  require_affordable(workload_of(points, context), context);
  measure_sample(points, Incomparable::kRefuse, context);
  return points;
}

Points measure_distinct(const TreeSet& trees, const MetricChoice& metric,
                        const SampleOptions& options, std::uint64_t seed, Incomparable incomparable,
                        double more_seconds, const Context& context) {
  // All the pairs of so many take over a gigabyte, and show nothing that a sample does not.
  constexpr std::size_t kMostInAllPairs = 10'000;
  // The smallest cluster, with 2% of the points, has 40 in a sample of this size.
  constexpr std::size_t kLargestSample = 2000;
  Points points = find_points(trees, metric, Repeats::kMerged, context);
  Workload workload = workload_of(points, context);
  workload.statistics_seconds += more_seconds;
  workload.most_points = kMostInAllPairs;
  SamplePlan plan = plan_sample(workload, options, context);
  if (plan.sampling && plan.sampling->reason != Sampling::Reason::kAsked)
    plan.size = std::min(plan.size, kLargestSample);
  widen_sample(plan, points, seed, context);
  if (plan.sampling && plan.size == points.size() && plan.sampling->taxa_measured == 0)
    plan.sampling.reset();
  announce_work(plan, context);
  points.sampling = plan.sampling;
  draw_sample(points, plan.size, {seed, 1});
  if (plan.sampling && plan.sampling->taxa_measured > 0)
    points.prepare = prepare_estimates(points, seed, context);
  measure_sample(points, incomparable, context);
  return points;
}

Points points_of(const TreeSet& trees, const MetricChoice& metric, const SampleOptions& options,
                 std::uint64_t seed, const Context& context) {
  return measure_distinct(trees, metric, options, seed, Incomparable::kRefuse, 0, context);
}

Labels keep_points(Points& points, std::span<const Index> kept, const Context& context) {
  Labels moved_to(points.size(), kNone);
  for (Index point = 0; point < kept.size(); ++point) moved_to[kept[point]] = point;
  Topologies& distinct = points.distinct;
  distinct = {pick(distinct.first_tree, kept), pick(moved_to, distinct.of_tree)};
  const Labels& of_tree = distinct.of_tree;
  if (2 * static_cast<std::size_t>(std::ranges::count(of_tree, kNone)) < of_tree.size())
    return moved_to;
  throw unrelated(points, static_cast<Index>(std::ranges::find(of_tree, kNone) - of_tree.begin()),
                  context);
}

InputError incomparable(const TreeSet& trees, std::size_t tree, const Context& context) {
  return trees.error(
      tree, with_spelling_questions(
                "shares too few taxa with most other trees; leave it out, or give the same "
                "sample the same name in every tree, as --tip-map does",
                trees, context));
}

bool has_means(const MetricChoice& metric) {
  const MetricOptions& options = metric.options;
  return find_metric(metric.name).means != nullptr && !options.normalize && !options.l1 &&
         !options.pairwise;
}

TreeMeans centres_of(const Points& points, const Context& context) {
  const MetricChoice& metric = *points.metric;
  if (!has_means(metric)) return {medoid_finder(points.distances), {}};
  return find_metric(metric.name).means(points.trees_of_sample(), metric.options, context);
}

Tree tree_of(const Points& points, const Centre& centre) {
  if (has_means(*points.metric)) return dynamic_cast<const TreeCentre&>(centre).tree();
  const Index point = points.sample[dynamic_cast<const Medoid&>(centre).point()];
  return (*points.trees)[points.distinct.first_tree[point]];
}

}  // namespace treeatlas
