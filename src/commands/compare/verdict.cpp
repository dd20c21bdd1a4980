#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/compare/parts.hpp"
#include "load/remarks.hpp"
#include "points/sample_plan.hpp"
#include "present/verdict.hpp"
#include "treeatlas/analysis/compare.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostNamed = 6;

std::string p_text(const TestResult& test) { return "p = " + p_value_text(test.p_value); }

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

/// "topology (p = 0.2) or lengths (p = 0.4)", for the findings that do or do not differ.
std::string aspects_that(bool differ, const Comparison& result) {
  std::string text;
  for (const AspectFinding& finding : findings_of(result)) {
    if (finding.differs != differ) continue;
    if (!text.empty()) text += differ ? " and in " : " or ";
    text += name_of(finding.aspect);
    if (differ && !(finding.p_value <= kMainLevel)) {
      text += " (in part)";
    } else if (!std::isnan(finding.p_value)) {
      const bool is_near = !differ && finding.p_value <= kMainLevel;
      text += fmt::format(" (p = {}{})", p_value_text(finding.p_value),
                          is_near ? ", but a further test must reach 0.01" : "");
    }
  }
  return text;
}

std::string on_same_trees(const Comparison& result) {
  const MetricChoice& metric = result.options.metric;
  const std::string roots = remark_on_roots(result.cohort.trees, metric.options.rooted);
  if (!roots.empty())
    return fmt::format("Unrooted, all the trees are the same under {}. {}", metric.name, roots);
  return fmt::format("All the trees are the same under {}.", metric.name);
}

std::string on_aspects(const Comparison& result) {
  const std::string differing = aspects_that(true, result);
  const std::string alike = aspects_that(false, result);
  std::string text = differing.empty()
                         ? fmt::format("No clear difference between the groups in {}.", alike)
                         : fmt::format("The groups differ in {}{}.", differing,
                                       alike.empty() ? "" : ", but not clearly in " + alike);
  if (!result.lengths && !reads_lengths(result.options.metric))
    text += " Only topology was compared, since not every branch has a length.";
  if (result.tested_trees == 0) {
    return result.lone_trees.empty()
               ? text + " A group has too few independent trees to test their distances."
               : text;
  }
  if (std::isnan(result.tests.r_squared)) return text + " " + on_same_trees(result);
  // Exchanging two groups of one size gives the same statistic.
  if (differing.empty() && 2 / result.arrangements > kMainLevel)
    text += " With so few independent trees, hardly any difference could be shown.";
  return text;
}

/// Whole trees can differ clearly where no clade does, and the closest is then the best lead.
std::string on_differing_clades(const Comparison& result) {
  constexpr std::size_t kMostTaxa = 4;
  const CladeContrast& contrast = result.clades;
  if (!named_clades(contrast).empty() || contrast.clades.empty() || !result.lone_trees.empty())
    return on_clades(contrast);
  const CladeDifference& top = contrast.clades.front();
  if (!(top.difference() > 0)) return on_clades(contrast);
  const std::string high = percent(top.frequencies[top.high]);
  const std::string low = percent(top.frequencies[top.low]);
  if (high == low) return on_clades(contrast);
  return fmt::format(
      "No single clade differs clearly. The closest is ({}), in {} of {} but {} of {}.",
      listed(pick(contrast.taxon_names, top.side), kMostTaxa), high, contrast.short_names[top.high],
      low, contrast.short_names[top.low]);
}

std::string on_trend(const Comparison& result) {
  if (!result.trend || std::isnan(result.trend->statistic)) return {};
  const std::string& column = result.cohort.options.by;
  if (result.trend->p_value > kMainLevel)
    return fmt::format("No clear trend along {} ({}).", column, p_text(*result.trend));
  return fmt::format("The trees follow a trend along {}, which explains {} of their variance ({}).",
                     column, percent(result.trend->statistic), p_text(*result.trend));
}

std::string on_location(const Comparison& result) {
  const GroupTests& tests = result.tests;
  if (std::isnan(tests.r_squared)) return {};
  return fmt::format(
      "{}{} of the variance under {} is between groups (PERMANOVA {}; energy test {}).",
      result.sampling ? "An estimated " : "In all, ", percent(std::max(0.0, tests.r_squared)),
      result.options.metric.name, p_text(tests.location), p_text(tests.energy));
}

std::string on_centres(const Comparison& result) {
  if (std::isnan(result.tests.r_squared)) return {};
  const GroupPair& pair = result.farthest_pair();
  const std::string_view kind = result.has_means ? "means" : "medoids";
  const std::size_t subsample = result.options.bootstrap.subsample;
  return fmt::format(
      "The {} {:.3g} apart ({:g}% {} {:.3g} to {:.3g}); resampling one group alone moves its "
      "centre by up to {:.3g}.",
      result.pairs.size() == 1 ? fmt::format("{} are", kind)
                               : fmt::format("farthest {}, of {} and {}, are", kind,
                                             result.clades.short_names[pair.first],
                                             result.clades.short_names[pair.second]),
      pair.distance, 100 * result.options.level,
      subsample > 0 ? fmt::format("range in subsamples of {}:", subsample) : "bootstrap interval",
      pair.interval[0], pair.interval[1],
      std::fmax(result.groups[pair.first].within[1], result.groups[pair.second].within[1]));
}

std::string on_spread(const Comparison& result) {
  if (std::isnan(result.tests.r_squared)) return {};
  std::vector<std::string> distances;
  std::vector<GroupSummary> groups = result.groups;
  std::erase_if(groups, [](const GroupSummary& group) { return group.trees == 1; });
  for (const GroupSummary& group : groups)
    distances.push_back(fmt::format("{:.3g}", group.mean_distance));
  const std::string figures =
      fmt::format("mean distances within them {}; {}", listed(distances, kMostNamed),
                  p_text(result.tests.spread));
  if (result.tests.spread.p_value > kMainLevel)
    return fmt::format("No clear difference in spread ({}).", figures);
  // PERMANOVA rejects too often if a smaller group is the more spread out.
  const auto [tight, wide] = std::ranges::minmax_element(groups, {}, &GroupSummary::mean_distance);
  const bool misleads =
      result.tests.location.p_value <= kMainLevel && 5 * wide->units < 4 * tight->units;
  return fmt::format(
      "The groups differ in spread ({}).{}", figures,
      misleads ? " A smaller group that is more spread out can by itself make PERMANOVA's p small."
               : "");
}

std::string on_distributions(const Comparison& result) {
  if (!result.distributions) return {};
  const DistanceDistributions& found = *result.distributions;
  const bool is_sample = found.points_used < result.tested_trees;
  return fmt::format(
      "Distances within the groups{}: Kolmogorov-Smirnov {}, chi-square {}, chi-square on triples "
      "{}.",
      is_sample ? fmt::format(", in a sample of {} trees", found.points_used) : "",
      p_text(found.kolmogorov_smirnov), p_text(found.chi_square), p_text(found.matrix_chi_square));
}

std::string on_chains(const Comparison& result) {
  std::string sizes = on_effective_sizes(result.dependence.chains, result.clades.short_names);
  if (sizes.empty() || result.tested_trees == 0) return sizes;
  return fmt::format("{} The tests of distances use {} trees that lie far apart.", sizes,
                     result.tested_trees);
}

std::string on_sample(const Comparison& result) {
  if (!result.sampling) return {};
  std::vector<std::string> variances;
  for (const GroupSummary& group : result.groups) {
    if (group.trees > 1)
      variances.push_back(fmt::format("{:.3g} ± {:.2g}", group.variance, group.variance_error));
  }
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
  const bool has_trend = result.trend && result.trend->p_value <= kMainLevel;
  if (differ_in(result).empty() && tests.spread.p_value > kMainLevel && !has_trend)
    return "Next: report the interval and not only p, since finding no difference does not show "
           "that there is none.";
  return fmt::format(
      "Next: {}'classify' says how well one tree's group can be told.",
      result.cohort.options.unit.empty() && !result.cohort.trees.has_traces()
          ? "if several trees come from one patient or locus, name that column with --unit; "
          : "");
}

}  // namespace

std::vector<std::string> verdict(const Comparison& result) {
  std::vector<std::string> lines{on_groups(result), on_aspects(result), on_trend(result)};
  // The line before has said so if no clade differs, unless the topologies as a whole do.
  if (std::ranges::contains(differ_in(result), Aspect::kTopology))
    lines.push_back(on_differing_clades(result));
  lines.append_range(on_lone_trees(result));
  lines.insert(lines.end(),
               {on_lengths(result), on_location(result), on_large_trees(result), on_centres(result),
                on_spread(result), on_distributions(result), on_chains(result), on_sample(result),
                result.sampling ? on_placing(*result.sampling, false) : ""});
  return verdict_of(std::move(lines), result.caveats, next_step(result));
}

}  // namespace treeatlas
