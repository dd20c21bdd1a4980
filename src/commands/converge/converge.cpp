#include "treeatlas/analysis/converge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "commands/converge/runs.hpp"
#include "load/remarks.hpp"
#include "space/drivers.hpp"
#include "stats/centres.hpp"
#include "stats/descriptive.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

void require_one_analysis(const TreeSet& trees, const Context& context) {
  require_equal_weights(trees, "'converge'");
  if (trees.all_have_same_taxa()) return;
  const std::vector<std::size_t> counts = trees.taxon_counts();
  const auto is_partial = [&](std::size_t count) { return count > 0 && count < trees.size(); };
  const auto taxon =
      static_cast<TaxonId>(std::ranges::find_if(counts, is_partial) - counts.begin());
  std::size_t odd = 0;
  while (std::ranges::binary_search(trees[odd].taxa(), taxon)) ++odd;
  throw trees.error(
      odd, with_spelling_questions(
               fmt::format("lacks {}, which other trees have; give 'converge' runs of one "
                           "analysis, or use 'explore' or 'compare' for trees whose taxa differ",
                           excerpt(trees.taxa().name(taxon))),
               trees, context));
}

std::vector<RunDiagnosis> runs_of(const TreeSet& trees, const TreeSet& burnin) {
  constexpr std::size_t kFewestTrees = 10;
  const std::vector<std::vector<Index>> early = burnin.trees_by_run();
  std::vector<RunDiagnosis> runs;
  for (std::vector<Index>& own : trees.trees_by_run()) {
    const Run& run = trees.runs()[runs.size()];
    if (own.size() < kFewestTrees) {
      throw InputError({run.file},
                       fmt::format("only {} of {} kept, and judging a run takes at least {}; let "
                                   "it run longer, or lower --burnin or --thin",
                                   counted(own.size(), "tree"), run.name, kFewestTrees));
    }
    const auto earlier = std::ranges::count(trees.runs().first(runs.size()), run.name, &Run::name);
    runs.push_back({.name = earlier == 0 ? run.name : fmt::format("{} ({})", run.name, earlier + 1),
                    .burnin = early[runs.size()],
                    .trees = std::move(own)});
  }
  return runs;
}

void choose_groups(Convergence& result) {
  for (const RunDiagnosis& run : result.runs) {
    result.group_names.push_back(run.name);
    result.groups.push_back(run.trees);
  }
  if (result.runs.size() > 1) return;
  const std::vector<Index>& trees = result.runs.front().trees;
  const auto middle = trees.begin() + std::ssize(trees) / 2;
  result.group_names = {"first half", "second half"};
  result.groups = {std::vector(trees.begin(), middle), std::vector(middle, trees.end())};
}

void compare_splits(Convergence& result, const Context& context) {
  std::vector<double> deviations;
  TreeGroups groups{result.group_names, Labels(result.trees.size(), kNone)};
  for (Index group = 0; group < result.groups.size(); ++group) {
    for (const Index tree : result.groups[group]) groups.of_tree[tree] = group;
  }
  result.clades =
      contrast_clades(result.trees, groups, {result.options.metric.options.rooted}, context);
  for (const SplitTally& split : result.clades.clades) {
    const auto [lowest, highest] = std::ranges::minmax(split.frequencies);
    const double mean = mean_of(split.frequencies);
    double squares = 0;
    for (const double share : split.frequencies) squares += (share - mean) * (share - mean);
    deviations.push_back(std::sqrt(squares / static_cast<double>(result.groups.size() - 1)));
    result.splits.push_back({split, deviations.back(), highest - lowest});
  }
  if (result.splits.empty()) return;
  std::ranges::stable_sort(result.splits, std::greater(), &SplitAgreement::difference);
  result.asdsf = mean_of(deviations);
  result.max_split_difference = result.splits.front().difference;
}

/// `source_of` gives each tree's point among the `distances`.
void map_sample(Convergence& result, const std::shared_ptr<const Distances>& distances,
                const std::vector<Index>& source_of, const Context& context) {
  constexpr std::size_t kMostMapped = 2000;
  const std::size_t each = result.trees.size() <= kMostMapped
                               ? kMostMapped
                               : std::max<std::size_t>(1, kMostMapped / result.runs.size());
  std::vector<Index> point_of(distances->size(), kNone);
  std::vector<double> counts;
  for (const RunDiagnosis& run : result.runs) {
    for (const Index tree : evenly_spaced(run.trees, each)) {
      Index& point = point_of[source_of[tree]];
      if (point == kNone) {
        point = static_cast<Index>(counts.size());
        counts.push_back(0);
        result.points.first_tree.push_back(tree);
      }
      ++counts[point];
      result.mapped.push_back(tree);
    }
  }
  result.points.of_tree = pick(point_of, std::span(source_of).first(result.trees.size()));
  const Matrix among =
      square_matrix(Reindexed(distances, pick(source_of, result.points.first_tree)), context);
  result.map = draw_map(among, {.dimensions = kMostDimensions}, true, context);
  score_views(result.map, among, context);
  result.reference = result.points.first_tree[medoid(among, counts)];
}

/// `all` is the trees kept and then the burn-in.
void measure_runs(Convergence& result, const TreeSet& all, const Context& context) {
  // A pair costs far less under `rf` than under the other metrics.
  constexpr std::size_t kMostExactUnderRf = 10'001;
  constexpr std::size_t kMostExact = 2001;
  const MetricChoice& metric = result.options.metric;
  const Topologies distinct = distinct_under(metric, all, context);
  const std::shared_ptr<const Distances> distances =
      measure(all.subset(distinct.first_tree), metric.name, metric.options, context);
  map_sample(result, distances, distinct.of_tree, context);

  const Topologies exact = distinct_trees(all, metric.options.rooted, context);
  std::vector<std::vector<Index>> wholes;
  for (RunDiagnosis& run : result.runs) {
    std::vector<Index> whole = run.burnin;
    for (Index& tree : whole) tree += static_cast<Index>(result.trees.size());
    whole.insert(whole.end(), run.trees.begin(), run.trees.end());
    measure_mixing(run, *distances, pick(distinct.of_tree, run.trees),
                   find_metric(metric.name).counts_splits ? kMostExactUnderRf : kMostExact,
                   context);
    measure_travel(run, *distances, pick(distinct.of_tree, whole),
                   distinct.of_tree[result.reference], context);
    wholes.push_back(pick(exact.of_tree, whole));
  }
  find_copies(result.runs, wholes);
}

void judge(Convergence& result) {
  constexpr double kDecisiveShare = 0.99;
  const auto fail_if = [&](Criterion criterion, bool fails) {
    if (fails) result.failed.push_back(criterion);
  };
  const auto any_run = [&](const auto& test) { return std::ranges::any_of(result.runs, test); };
  const bool has_copies = any_run([](const RunDiagnosis& run) { return run.copy_of != kNone; });
  fail_if(Criterion::kIndependentRuns, has_copies);
  fail_if(Criterion::kBurnin, any_run(&RunDiagnosis::is_travelling));
  fail_if(Criterion::kAsdsf, result.asdsf >= result.options.max_asdsf);
  fail_if(Criterion::kSplitDifference,
          result.max_split_difference >= result.options.max_difference);
  // Under a metric of lengths, a run that repeats one tree is stuck whatever the others do.
  const MetricChoice& metric = result.options.metric;
  const bool confirmed = result.runs.size() > 1 && !has_copies &&
                         !result.fails(Criterion::kSplitDifference) &&
                         !find_metric(metric.name).uses_lengths(metric.options);
  for (RunDiagnosis& run : result.runs) {
    run.is_decisive = confirmed && run.commonest_share >= kDecisiveShare &&
                      run.trees.size() >= result.options.min_ess &&
                      result.is_too_low(run, std::min(run.frechet_ess, run.min_pseudo_ess));
  }
  fail_if(Criterion::kFrechetEss, any_run([&](const RunDiagnosis& run) {
            return result.is_too_low(run, run.frechet_ess);
          }));
  fail_if(Criterion::kPseudoEss, any_run([&](const RunDiagnosis& run) {
            return result.is_too_low(run, run.min_pseudo_ess);
          }));
}

}  // namespace

bool Convergence::fails(Criterion criterion) const {
  return std::ranges::count(failed, criterion) > 0;
}

std::size_t Convergence::suggested_burnin() const {
  return std::ranges::max_element(runs, {}, &RunDiagnosis::suggested_burnin)->suggested_burnin();
}

Convergence converge(Chains chains, const ConvergeOptions& options, const Context& context) {
  Convergence result{std::move(chains.kept), std::move(chains.burnin), options};
  TreeSet all = result.trees;
  for (std::size_t tree = 0; tree < result.burnin.size(); ++tree)
    all.add(result.burnin[tree], result.burnin.info(tree));
  require_one_analysis(all, context);
  result.runs = runs_of(result.trees, result.burnin);
  result.options.metric = settled(rooted_as_sample(options.metric, result.trees), all, context);
  measure_runs(result, all, context);
  choose_groups(result);
  compare_splits(result, context);
  judge(result);
  for (const RunDiagnosis& run : result.runs) {
    if (run.copy_of == kNone) continue;
    context.warn(fmt::format("{} is a copy of {}, so their agreement shows nothing", run.name,
                             result.runs[run.copy_of].name));
  }
  return result;
}

}  // namespace treeatlas
