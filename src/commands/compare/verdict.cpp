#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "load/remarks.hpp"
#include "points/sample_plan.hpp"
#include "present/verdict.hpp"
#include "treeatlas/analysis/compare.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr double kSignificant = 0.05;
constexpr std::size_t kMostNamed = 6;

std::string p_text(const TestResult& test) { return fmt::format("p = {:.2g}", test.p_value); }

std::string on_groups(const Comparison& result) {
  const CohortOptions& options = result.cohort.options;
  std::vector<std::string> groups;
  for (std::size_t i = 0; i < result.groups.size(); ++i) {
    const GroupSummary& group = result.groups[i];
    groups.push_back(fmt::format(
        "{} ({}{})", result.cohort.group_names[i], counted(group.trees, "tree"),
        options.unit.empty() ? "" : fmt::format(", {} by {}", group.units, options.unit)));
  }
  const std::size_t left_out = result.cohort.left_out.size();
  return fmt::format(
      "{} groups{}, under {}: {}.{}", groups.size(), options.by.empty() ? "" : " by " + options.by,
      result.options.metric.name, listed(groups, kMostNamed),
      left_out > 0 ? fmt::format(" Left out {} with no value.", counted(left_out, "tree")) : "");
}

std::string on_location(const Comparison& result) {
  const GroupTests& tests = result.tests;
  if (std::isnan(tests.location.p_value)) {
    return "No test is possible: a run has under two independent trees. Run the chains for longer.";
  }
  if (std::isnan(tests.r_squared)) {
    const MetricChoice& metric = result.options.metric;
    const std::string roots = remark_on_roots(result.cohort.trees, metric.options.rooted);
    if (roots.empty())
      return fmt::format("No difference: all the trees are the same under {}.", metric.name);
    return fmt::format("Unrooted, all the trees are the same under {}. {}", metric.name, roots);
  }
  const std::string figures =
      fmt::format("PERMANOVA {}, with {}{} of the variance between groups; energy test {}",
                  p_text(tests.location), result.sampling ? "an estimated " : "",
                  percent(std::max(0.0, tests.r_squared)), p_text(tests.energy));
  if (tests.location.p_value <= kSignificant)
    return fmt::format("The groups differ ({}).", figures);
  if (tests.energy.p_value <= kSignificant)
    return fmt::format("The groups differ, though not clearly in their centres ({}).", figures);
  // Exchanging two groups of one size gives the same statistic.
  return fmt::format("No clear difference between the groups ({}).{}", figures,
                     2 / result.arrangements > kSignificant
                         ? " With so few independent trees, hardly any difference could be shown."
                         : "");
}

std::string on_centres(const Comparison& result) {
  const GroupPair& pair = result.farthest_pair();
  const std::string_view kind = result.has_means ? "means" : "medoids";
  const std::size_t subsample = result.options.bootstrap.subsample;
  return fmt::format(
      "The {} {:.3g} apart ({:g}% {} {:.3g} to {:.3g}); resampling one group alone moves its "
      "centre by up to {:.3g}.",
      result.pairs.size() == 1 ? fmt::format("{} are", kind)
                               : fmt::format("farthest {}, of {} and {}, are", kind,
                                             result.cohort.group_names[pair.first],
                                             result.cohort.group_names[pair.second]),
      pair.distance, 100 * result.options.level,
      subsample > 0 ? fmt::format("range in subsamples of {}:", subsample) : "bootstrap interval",
      pair.interval[0], pair.interval[1],
      std::max(result.groups[pair.first].within[1], result.groups[pair.second].within[1]));
}

std::string on_spread(const Comparison& result) {
  if (std::isnan(result.tests.r_squared)) return {};
  std::vector<std::string> deviations;
  for (const GroupSummary& group : result.groups)
    deviations.push_back(fmt::format("{:.3g}", std::sqrt(group.variance)));
  const std::string figures = fmt::format(
      "standard deviations {}; {}", listed(deviations, kMostNamed), p_text(result.tests.spread));
  if (result.tests.spread.p_value > kSignificant)
    return fmt::format("No clear difference in spread ({}).", figures);
  // PERMANOVA rejects too often if a smaller group is the more spread out.
  const auto [tight, wide] =
      std::ranges::minmax_element(result.groups, {}, &GroupSummary::variance);
  const bool misleads =
      result.tests.location.p_value <= kSignificant && 5 * wide->units < 4 * tight->units;
  return fmt::format(
      "The groups differ in spread ({}).{}", figures,
      misleads ? " A smaller group that is more spread out can by itself make PERMANOVA's p small."
               : "");
}

std::string on_distributions(const Comparison& result) {
  if (!result.distributions) return {};
  const DistanceDistributions& found = *result.distributions;
  const bool is_sample = found.points_used < result.dependence.independent.size();
  return fmt::format(
      "Distances within the groups{}: Kolmogorov-Smirnov {}, chi-square {}, chi-square on triples "
      "{}.",
      is_sample ? fmt::format(", in a sample of {} trees", found.points_used) : "",
      p_text(found.kolmogorov_smirnov), p_text(found.chi_square), p_text(found.matrix_chi_square));
}

std::string on_chains(const Comparison& result) {
  std::vector<std::string> thinned;
  for (const Dependence::Chain& chain : result.dependence.chains) {
    if (chain.lag > 1) thinned.push_back(fmt::format("one tree in {} of {}", chain.lag, chain.run));
  }
  if (thinned.empty()) return {};
  return fmt::format(
      "Neighbours in an MCMC trace are alike, so the tests use {}, and the bootstrap draws blocks.",
      listed(thinned, kMostNamed));
}

std::string on_sample(const Comparison& result) {
  if (!result.sampling) return {};
  std::vector<std::string> variances;
  for (const GroupSummary& group : result.groups)
    variances.push_back(fmt::format("{:.3g} ± {:.2g}", group.variance, group.variance_error));
  return fmt::format(
      "{} the tests, centres and intervals are of {} of the {} trees. The p-values hold, but all "
      "the trees could reveal a difference too small for them. Variances, with standard errors: "
      "{}. The clades "
      "are counted in every tree.",
      why_sampled(*result.sampling), result.sampling->points.size(), result.sampling->population,
      listed(variances, kMostNamed));
}

std::string next_step(const Comparison& result) {
  const GroupTests& tests = result.tests;
  if (std::isnan(tests.r_squared)) return {};
  if (std::min({tests.location.p_value, tests.energy.p_value, tests.spread.p_value}) > kSignificant)
    return "Next: report the interval and not only p, since finding no difference does not show "
           "that there is none.";
  return fmt::format(
      "Next: {}'classify' says how well one tree's group can be told.",
      result.cohort.options.unit.empty() && result.dependence.chains.empty()
          ? "if several trees come from one patient or locus, name that column with --unit; "
          : "");
}

}  // namespace

std::vector<std::string> verdict(const Comparison& result) {
  return verdict_of(
      {on_groups(result), on_location(result), on_clades(result.clades), on_centres(result),
       on_spread(result), on_distributions(result), on_chains(result), on_sample(result),
       result.sampling ? on_placing(*result.sampling, false) : ""},
      result.caveats, next_step(result));
}

}  // namespace treeatlas
