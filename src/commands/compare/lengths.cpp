// Compares the ages of clades, or the lengths of branches, between groups.

#include <algorithm>
#include <cmath>

#include "commands/compare/parts.hpp"
#include "stats/descriptive.hpp"
#include "stats/measure_tests.hpp"
#include "stats/serial_dependence.hpp"
#include "tree/sample.hpp"
#include "tree/split_values.hpp"

namespace treeatlas {
namespace {

/// The clades that half of the trees have in two groups and, unless the trees are dated, the taxa.
std::vector<std::vector<TaxonId>> sides_to_measure(const Comparison& result, bool dated) {
  constexpr double kCommon = 0.5;
  std::vector<std::vector<TaxonId>> sides;
  if (find_metric(result.options.metric.name).unlabelled) return sides;
  const std::vector<std::size_t> counts = result.cohort.trees.taxon_counts();
  for (TaxonId taxon = 0; !dated && taxon < counts.size(); ++taxon) {
    if (counts[taxon] > 0) sides.push_back({taxon});
  }
  for (const CladeDifference& clade : result.clades.clades) {
    if (std::ranges::count_if(clade.frequencies, [](double share) { return share >= kCommon; }) > 1)
      sides.push_back(clade.side);
  }
  return sides;
}

/// A row for the whole tree and then one for each side, with a column for each of the `chosen`.
Matrix measure_trees(const Comparison& result, std::span<const Index> chosen,
                     std::span<const std::vector<TaxonId>> sides, bool dated,
                     const Context& context) {
  const TreeSet& trees = result.cohort.trees;
  std::vector<double> values;
  for (const Index tree : chosen) values.push_back(extent_of(trees[tree], dated));
  const Matrix of_sides = split_values(trees, chosen, sides, result.options.metric.options.rooted,
                                       dated ? SplitValue::kHeight : SplitValue::kLength, context);
  values.insert(values.end(), of_sides.values().begin(), of_sides.values().end());
  return {sides.size() + 1, chosen.size(), std::move(values)};
}

/// A fixed age or length varies only as it was rounded, which two programs do differently.
void level_if_fixed(std::span<double> values) {
  constexpr double kRounding = 1e-4;
  double least = kInfinity;
  double most = -kInfinity;
  for (const double value : values) {
    least = std::fmin(least, value);
    most = std::fmax(most, value);
  }
  if (most - least > kRounding * std::abs(most)) return;
  std::ranges::replace_if(values, [](double value) { return !std::isnan(value); }, most);
}

/// Of each measure, its longest autocorrelation time in any chain whose neighbours are alike.
std::vector<double> times_of_measures(const Matrix& values, const Cohort& part, bool rooted,
                                      const Context& context) {
  std::vector<double> times(values.rows(), 1);
  if (!part.options.unit.empty()) return times;
  for (const TreeChain& chain : find_chains(part.trees, part.groups, {rooted, true}, context)) {
    if (chain.lag == 1) continue;
    parallel_for(context, times.size(), [&](std::size_t i) {
      const std::vector<double> row(values.row(i).begin(), values.row(i).end());
      times[i] = std::max({times[i], chain.time, autocorrelation_time_of(pick(row, chain.trees))});
    });
  }
  return times;
}

LengthDifference describe_measure(std::span<const double> values, const Cohort& part) {
  std::vector<std::vector<double>> of_group(part.group_names.size());
  for (std::size_t tree = 0; tree < values.size(); ++tree) {
    if (!std::isnan(values[tree])) of_group[part.groups[tree]].push_back(values[tree]);
  }
  LengthDifference found;
  for (Index group = 0; group < of_group.size(); ++group) {
    std::ranges::sort(of_group[group]);
    found.trees.push_back(of_group[group].size());
    found.medians.push_back(of_group[group].empty() ? kNA : quantile(of_group[group], 0.5));
    if (of_group[group].empty()) continue;
    if (!(found.medians[group] <= found.medians[found.high])) found.high = group;
    if (!(found.medians[group] >= found.medians[found.low])) found.low = group;
  }
  return found;
}

}  // namespace

std::optional<LengthContrast> contrast_lengths(const Comparison& result, const Context& context) {
  // With fewer, no p-value could reach the level of a further look.
  constexpr std::size_t kFewestPermutations = 199;
  constexpr std::size_t kMostValues = 1'000'000;
  if (!std::ranges::all_of(result.cohort.trees.trees(), &Tree::has_branch_lengths))
    return std::nullopt;
  const bool rooted = result.options.metric.options.rooted;
  const std::uint64_t seed = result.options.bootstrap.seed;
  LengthContrast found{.dated = rooted && sample_of(result.cohort.trees).dated};
  const std::vector<std::vector<TaxonId>> sides = sides_to_measure(result, found.dated);
  std::vector<Index> chosen = draw_trees(
      result.cohort, std::clamp<std::size_t>(kMostValues / (sides.size() + 1), 400, 4000), seed);
  if (chosen.size() < result.cohort.trees.size()) found.sampled = chosen.size();
  std::erase_if(chosen, [&](Index tree) { return result.is_lone(result.cohort.groups[tree]); });
  const Grouping grouping = grouping_of(result.cohort, chosen);
  if (!can_be_tested(grouping)) return found;

  Cohort part = result.cohort;
  part.keep(chosen);
  Matrix values = measure_trees(result, chosen, sides, found.dated, context);
  for (std::size_t i = 0; i < values.rows(); ++i) level_if_fixed(values.row(i));
  const std::vector<TestResult> tests =
      test_measures(values, times_of_measures(values, part, rooted, context), grouping,
                    std::max(kFewestPermutations, result.options.permutations), seed, context);
  for (std::size_t i = 0; i < tests.size(); ++i) {
    LengthDifference& measure = found.measures.emplace_back(describe_measure(values.row(i), part));
    if (i > 0) measure.side = sides[i - 1];
    measure.test = tests[i];
    if (i == 0 || tests[i].p_value < found.test.p_value) found.test = tests[i];
  }
  // Groups that do not overlap give many measures one z, and the largest gap then says most.
  std::ranges::stable_sort(
      std::span(found.measures).subspan(1), {}, [](const LengthDifference& own) {
        return std::pair(own.test.p_value,
                         -std::fmax(own.medians[own.high] - own.medians[own.low], 0));
      });
  return found;
}

}  // namespace treeatlas
