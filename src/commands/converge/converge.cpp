#include "treeatlas/analysis/converge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "commands/converge/runs.hpp"
#include "commands/converge/steps.hpp"
#include "load/remarks.hpp"
#include "points/measure.hpp"
#include "points/sample_plan.hpp"
#include "space/drivers.hpp"
#include "stats/centres.hpp"
#include "structure/short_names.hpp"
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

void label_runs(std::vector<RunDiagnosis>& runs) {
  const std::vector<std::string> labels = shorten_names(
      runs | std::views::transform(&RunDiagnosis::name) | std::ranges::to<std::vector>(), 0);
  for (auto [run, label] : std::views::zip(runs, labels))
    run.label = is_whole_number(label) ? "run " + label : label;
}

/// The trees to map, in increasing order. `source_of` gives each tree's point among `points`.
std::vector<Index> trees_to_map(const Convergence& result, std::span<const Index> source_of,
                                std::size_t points) {
  constexpr std::size_t kMostMapped = 2000;
  if (result.trees.size() <= kMostMapped) return all_indices(result.trees.size());
  std::vector<Index> chosen;
  for (const RunDiagnosis& run : result.runs) {
    chosen.append_range(
        evenly_spaced(run.trees, std::max<std::size_t>(1, kMostMapped / result.runs.size())));
  }
  // If the distinct trees are few, the map has them all, as that of `explore` does.
  std::vector<Index> first_trees;
  std::vector<bool> is_seen(points);
  for (Index tree = 0; tree < result.trees.size(); ++tree) {
    if (!is_seen[source_of[tree]]) first_trees.push_back(tree);
    is_seen[source_of[tree]] = true;
  }
  if (first_trees.size() <= kMostMapped) {
    for (const Index tree : chosen) is_seen[source_of[tree]] = false;
    std::ranges::copy_if(first_trees, std::back_inserter(chosen),
                         [&](Index tree) -> bool { return is_seen[source_of[tree]]; });
  }
  std::ranges::sort(chosen);
  return chosen;
}

/// The distances among the map's points under the metric of `explore`, which makes a truer map than
/// `rf`. There are none if they would take far longer than all else that `converge` does.
std::optional<Matrix> quick_cid_among(const Convergence& result, const Context& context) {
  constexpr double kMostSecondsForPair = 1e-6;
  const TreeSet trees = result.trees.subset(result.points.first_tree);
  if (trees.size() < 3) return std::nullopt;
  const MetricChoice cid{"cid", {.rooted = result.options.metric.options.rooted}};
  const Points points = find_points(trees, cid, Repeats::kKept, context);
  if (workload_of(points, context).distance_seconds > kMostSecondsForPair) return std::nullopt;
  return square_distances(trees, *points.metric, context);
}

/// `source_of` gives each tree's point among the `distances`.
void map_sample(Convergence& result, const std::shared_ptr<const Distances>& distances,
                const std::vector<Index>& source_of, const Context& context) {
  result.mapped = trees_to_map(result, source_of, distances->size());
  std::vector<double> of_source(distances->size());
  for (const Index tree : result.mapped) ++of_source[source_of[tree]];
  std::vector<Index> point_of(distances->size(), kNone);
  std::vector<double> counts;
  for (Index tree = 0; tree < result.trees.size(); ++tree) {
    const Index source = source_of[tree];
    if (of_source[source] == 0 || point_of[source] != kNone) continue;
    point_of[source] = static_cast<Index>(counts.size());
    counts.push_back(of_source[source]);
    result.points.first_tree.push_back(tree);
  }
  result.points.of_tree = pick(point_of, std::span(source_of).first(result.trees.size()));
  std::optional<Matrix> among;
  if (result.map_metric.empty()) among = quick_cid_among(result, context.without_notices());
  result.map_metric = among ? "cid" : result.options.metric.name;
  if (!among)
    among = square_matrix(Reindexed(distances, pick(source_of, result.points.first_tree)), context);
  result.map = principal_map(*among, context);
  result.reference = result.points.first_tree[medoid(*among, counts)];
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

}  // namespace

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
  label_runs(result.runs);
  std::vector<RunLog> logs = load_run_logs(result.trees, options.logs, options.finds_logs, context);
  result.map_metric = options.metric.name;
  if (options.metric.name.empty()) result.options.metric.name = "rf";
  result.options.metric =
      settled(rooted_as_sample(result.options.metric, result.trees), all, context);
  measure_runs(result, all, context);
  compare_splits(result, context);
  measure_parameters(result, std::move(logs), context);
  measure_ages(result, context);
  judge(result);
  for (const RunDiagnosis& run : result.runs) {
    if (run.copy_of == kNone) continue;
    context.warn(fmt::format("{} is a copy of {}, so their agreement shows nothing", run.name,
                             result.runs[run.copy_of].name));
  }
  return result;
}

}  // namespace treeatlas
