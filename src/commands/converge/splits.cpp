// How far the runs agree on each common split, and how well each run mixes in it.

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

#include "commands/converge/steps.hpp"
#include "commands/converge/words.hpp"
#include "stats/descriptive.hpp"
#include "stats/run_chance.hpp"
#include "stats/trace_ess.hpp"
#include "tree/split_tracer.hpp"

namespace treeatlas {
namespace {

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

/// Leaves the splits in the order of the clades.
void tally_frequencies(Convergence& result, const Context& context) {
  TreeGroups groups{result.group_names, Labels(result.trees.size(), kNone)};
  for (Index group = 0; group < result.groups.size(); ++group) {
    for (const Index tree : result.groups[group]) groups.of_tree[tree] = group;
  }
  groups.short_names = group_labels(result);
  result.clades =
      contrast_clades(result.trees, groups, {result.options.metric.options.rooted}, context);
  std::vector<double> deviations;
  for (const SplitTally& split : result.clades.clades) {
    const auto [lowest, highest] = std::ranges::minmax(split.frequencies);
    const double mean = mean_of(split.frequencies);
    double squares = 0;
    for (const double share : split.frequencies) squares += (share - mean) * (share - mean);
    deviations.push_back(std::sqrt(squares / static_cast<double>(result.groups.size() - 1)));
    result.splits.push_back({split, deviations.back(), highest - lowest});
  }
  if (!deviations.empty()) result.asdsf = mean_of(deviations);
}

/// Whether two groups differ in the split by `least` or more, and beyond chance.
bool differs_beyond_chance(const FrequencyChance& chance, std::size_t split,
                           std::span<const double> frequencies, double least) {
  for (std::size_t a = 0; a < frequencies.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (std::abs(frequencies[a] - frequencies[b]) >= least && chance.differs(split, a, b))
        return true;
    }
  }
  return false;
}

}  // namespace

void compare_splits(Convergence& result, const Context& context) {
  choose_groups(result);
  tally_frequencies(result, context);
  if (result.splits.empty()) return;
  std::vector<std::vector<TaxonId>> sides;
  for (const SplitAgreement& split : result.splits) sides.push_back(split.side);
  const auto tracer =
      SplitTracer::of_sides(result.trees[0], sides, result.options.metric.options.rooted);
  std::vector<BitTraces> traces(result.groups.size());
  for (auto [own, trees] : std::views::zip(traces, result.groups))
    tracer.extend(own, result.trees, trees, context);
  RunFrequencies found = frequencies_of(traces, context);
  const FrequencyChance chance(found);
  result.asdsf_by_chance = chance.most_mean_deviation(traces);

  // A single run's halves are compared, but it is the whole that must be long enough.
  if (result.runs.size() == 1) {
    traces.assign(1, {});
    tracer.extend(traces.front(), result.trees, result.runs.front().trees, context);
    found = frequencies_of(traces, context);
  }
  const double least = result.options.max_difference.value_or(ConvergeOptions::kDifference);
  for (std::size_t i = 0; i < result.splits.size(); ++i) {
    SplitAgreement& split = result.splits[i];
    split.is_beyond_chance = differs_beyond_chance(chance, i, split.frequencies, least);
    split.ess.assign(result.runs.size(), kNA);
    result.clades.clades[i].effective.assign_range(chance.ess(i));
    if (!is_uncertain(split.frequencies)) continue;
    split.ess.assign_range(found.ess.row(i));
    for (const BitTraces& run : traces)
      split.monotone_ess.push_back(trace_ess(run.events[i], run.steps, PairSums::kMonotone));
  }
  std::ranges::stable_sort(result.splits, std::greater(), &SplitAgreement::difference);
  result.max_split_difference = result.splits.front().difference;
}

}  // namespace treeatlas
