#include "treeatlas/analysis/classify.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "commands/classify/streamed_votes.hpp"
#include "points/cohort_sample.hpp"
#include "points/held_out.hpp"
#include "points/measure.hpp"
#include "stats/descriptive.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

void score(Classification& result, const Labels& units, const Context& context) {
  const Labels& truth = result.cohort.groups;
  const std::vector<std::size_t> sizes = cluster_sizes(truth);
  result.confusion = Matrix(sizes.size(), sizes.size());
  std::vector<double> is_right;
  for (std::size_t tree = 0; tree < truth.size(); ++tree) {
    if (result.held_out[tree].label == kNone)
      throw incomparable(result.cohort.trees, tree, context);
    ++result.confusion(truth[tree], result.held_out[tree].label);
    is_right.push_back(result.held_out[tree].label == truth[tree] ? 1 : 0);
  }
  result.accuracy_error = standard_error(is_right, units);
  result.units = cluster_sizes(units).size();

  for (std::size_t group = 0; group < sizes.size(); ++group) {
    result.balanced_accuracy +=
        result.confusion(group, group) / static_cast<double>(sizes[group] * sizes.size());
  }
  result.accuracy = accuracy_of(result.held_out, truth);
  result.baseline = baseline_of(truth);
}

/// A matrix that does not fit the budget is never needed, since votes can be streamed. So --exact
/// asks only that every tree may vote.
SamplePlan plan_matrix(const Workload& workload, const Classification& result,
                       const Context& context) {
  constexpr std::size_t kEnoughForCaveats = 200;
  SampleOptions sample = result.options.sample;
  if (sample.size == 0 && workload.bytes() > context.memory_budget()) sample.exact = false;
  SamplePlan plan = plan_sample(workload, sample, context);
  if (plan.sampling && !result.options.draw) plan.size = std::min(plan.size, kEnoughForCaveats);
  return plan;
}

/// A tree beside a held-out block of its chain would give that block's group away, and has no vote.
Voters voters_of(const Classification& result, const SamplePlan& plan, const Dependence& dependence,
                 std::size_t voted_on, const Context& context) {
  Workload workload = plan.workload;
  workload.points = result.cohort.trees.size();
  Voters pool = plan.sampling ? choose_voters(result, workload, voted_on, context)
                              : Voters{all_indices(workload.points), workload.batch};
  const std::vector<bool> is_far = far_from_other_blocks(dependence);
  std::erase_if(pool.trees, [&](Index tree) { return !is_far[tree]; });
  return pool;
}

Matrix regions_of(const Classification& result, std::span<const Index> voters,
                  const Context& context) {
  constexpr std::size_t kCells = 160;
  const std::vector<View::Place> places = pick(result.view.trees, voters);
  const Labels labels = pick(result.cohort.groups, voters);
  Matrix regions(kCells, kCells, kNA);
  parallel_for(context, kCells, [&](std::size_t row) {
    const double height = (static_cast<double>(row) + 0.5) / kCells;
    std::vector<double> distances(places.size());
    for (std::size_t col = 0; col < kCells; ++col) {
      const double x = (static_cast<double>(col) + 0.5) / kCells;
      if (std::abs(x - 0.5) > (1 - height) / 2) continue;
      std::ranges::transform(places, distances.begin(), [&](View::Place place) {
        return std::sqrt(std::pow(place[0] - x, 2) +
                         std::pow(place[1] - height * std::numbers::sqrt3 / 2, 2));
      });
      const Index label = vote(distances, labels, result.options.voting).label;
      if (label != kNone) regions(row, col) = label;
    }
  });
  return regions;
}

}  // namespace

Classification classify(const TreeSet& trees, std::size_t known, const ClassifyOptions& options,
                        const Context& context) {
  const std::vector<Index> all = all_indices(trees.size());
  const TreeSet fresh = trees.subset(std::span(all).subspan(known));
  Classification result{
      .options = options,
      .cohort = make_cohort(trees.subset(std::span(all).first(known)), options.cohort, context)};
  // The new trees have a say in the metric, since they too may lack taxa or lengths.
  const MetricChoice metric = settled_for_analysis(options.metric, trees, context);
  const Dependence dependence = make_comparable(result.cohort, features_under(metric), context);
  Points points =
      find_points(result.cohort.trees, metric, Repeats::kMerged, context.without_notices());
  const SamplePlan plan = plan_matrix(workload_of(points, context), result, context);
  const MeasuredTrees measured = measure_cohort(points, result.cohort, plan, options.seed, context);
  result.options.metric = *points.metric;
  result.caveats = points.caveats;
  result.chains = dependence.chains;
  const Voters pool = voters_of(result, plan, dependence, trees.size(), context);
  const std::vector<Index>& voters = pool.trees;
  result.voters = voters.size();
  result.guide = pool.guide.name;
  result.shortlist = pool.shortlist;

  const Labels& units = dependence.units;
  const Labels folds = deal_folds(units, options.folds, options.seed);
  result.folds = cluster_sizes(folds).size();
  settle_neighbours(result.options.voting, "-k", pick(folds, voters), context);
  result.held_out =
      points.sampling
          ? stream_votes(result, result.cohort.trees, pool, folds, context)
          : cross_validate(points.distances, {result.cohort.groups, units, measured.rows}, folds,
                           voters, result.options.voting, context);
  score(result, units, context);
  result.new_names = fresh.names();
  result.predictions = stream_votes(result, fresh, pool, {}, context);
  if (options.draw) {
    const bool can_place = fit_triangle(trees, points.metric->options.rooted);
    result.view = draw_cohort(points, can_place ? fresh.trees() : std::span<const Tree>(), context);
    if (result.view.kind == View::Kind::kTriangle)
      result.regions = regions_of(result, voters, context);
  }
  result.sampling = sampling_of_trees(points, measured);
  return result;
}

}  // namespace treeatlas
