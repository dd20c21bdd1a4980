#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "load/remarks.hpp"
#include "present/verdict.hpp"
#include "treeatlas/analysis/converge.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostNamed = 4;
/// Beyond these, runs do not merely differ by chance.
constexpr double kBadAsdsf = 0.05;
constexpr double kBadDifference = 0.3;

/// What `describe` says of the runs, leaving out those of which it says nothing.
template <typename Describe>
std::string list_runs(const Convergence& result, const Describe& describe) {
  std::vector<std::string> parts;
  parts.reserve(result.runs.size());
  for (const RunDiagnosis& run : result.runs) parts.push_back(describe(run));
  std::erase(parts, "");
  return parts.empty() ? "" : listed(parts, kMostNamed);
}

std::string_view mark(const Convergence& result, Criterion criterion) {
  return result.fails(criterion) ? "Failed" : "Passed";
}

std::string on_input(const Convergence& result) {
  const MetricChoice& metric = result.options.metric;
  return fmt::format(
      "{} on {}, with {} kept{}; {}distances are {}.", counted(result.runs.size(), "run"),
      counted(result.trees[0].leaf_count(), "taxon", "taxa"),
      list_runs(result, [](const RunDiagnosis& run) { return std::to_string(run.trees.size()); }) +
          " trees",
      result.burnin.size() > 0 ? " after burn-in" : " and no burn-in",
      metric.options.rooted ? "rooted " : "", metric.name);
}

std::string headline(const Convergence& result) {
  constexpr std::array kNames{"independent runs",         "burn-in",     "ASDSF",
                              "largest split difference", "Fréchet ESS", "pseudo-ESS"};
  if (result.converged()) {
    return result.runs.size() > 1
               ? "Converged: the runs sampled the same trees, and enough of them."
               : "Converged, as far as one run can show: its halves agree, and it is long enough.";
  }
  std::vector<std::string> names;
  names.reserve(result.failed.size());
  for (const Criterion criterion : result.failed)
    names.emplace_back(kNames.at(static_cast<std::size_t>(criterion)));
  return fmt::format("Not converged: failed on {}.", listed(names, names.size()));
}

std::string on_copies(const Convergence& result) {
  const std::string copies = list_runs(result, [&](const RunDiagnosis& run) {
    return run.copy_of == kNone
               ? ""
               : fmt::format("{} is a copy of {}", run.name, result.runs[run.copy_of].name);
  });
  if (copies.empty()) return {};
  return fmt::format("Failed: {}. Copies always agree, so that shows nothing.", copies);
}

std::string on_burnin(const Convergence& result) {
  const auto travel = [](const RunDiagnosis& run) {
    return percent(static_cast<double>(run.travel) / static_cast<double>(run.trace.size()));
  };
  if (!result.fails(Criterion::kBurnin)) {
    return fmt::format("Passed: no run is still travelling from its start; suggested burn-in {}%.",
                       result.suggested_burnin());
  }
  return fmt::format("Failed: the burn-in is too short; {}; suggested burn-in {}%.",
                     list_runs(result,
                               [&](const RunDiagnosis& run) {
                                 return run.is_travelling()
                                            ? fmt::format("{} is still travelling for its first {}",
                                                          run.name, travel(run))
                                            : "";
                               }),
                     result.suggested_burnin());
}

std::vector<std::string> on_splits(const Convergence& result) {
  if (result.splits.empty()) {
    return {fmt::format("Not judged: no split is in {} of a run's trees, so there is no ASDSF.",
                        percent(kLeastSplitFrequency))};
  }
  const std::vector<double>& worst = result.splits.front().frequencies;
  const auto in_group = [&](std::vector<double>::const_iterator share) {
    return fmt::format("{} of {}{}", percent(*share), result.runs.size() > 1 ? "" : "the ",
                       result.group_names[static_cast<std::size_t>(share - worst.begin())]);
  };
  return {fmt::format("{}: the average standard deviation of split frequencies (ASDSF) is {:.4f} "
                      "over {}; aim for below {}.",
                      mark(result, Criterion::kAsdsf), result.asdsf,
                      counted(result.splits.size(), "split"), result.options.max_asdsf),
          fmt::format("{}: the largest split difference is {:.3f}{}; aim for below {}.",
                      mark(result, Criterion::kSplitDifference), result.max_split_difference,
                      result.fails(Criterion::kSplitDifference)
                          ? fmt::format(" (a split in {} and {})",
                                        in_group(std::ranges::max_element(worst)),
                                        in_group(std::ranges::min_element(worst)))
                          : "",
                      result.options.max_difference)};
}

std::string on_ess(const Convergence& result, Criterion criterion, std::string_view name,
                   double RunDiagnosis::* ess) {
  const bool only_failures = result.fails(criterion) && result.runs.size() > kMostNamed;
  const std::string sizes = list_runs(result, [&](const RunDiagnosis& run) {
    const bool is_named = only_failures ? result.is_too_low(run, run.*ess) : !run.is_decisive;
    return is_named ? fmt::format("{:.0f} in {}", std::max(1.0, std::floor(run.*ess)), run.name)
                    : "";
  });
  if (sizes.empty()) return {};
  return fmt::format("{}: the {} is {}; aim for {} or more in each run.", mark(result, criterion),
                     name, sizes, result.options.min_ess);
}

std::string on_one_tree(const Convergence& result) {
  const std::string decisive =
      list_runs(result, [](const RunDiagnosis& run) { return run.is_decisive ? run.name : ""; });
  if (!decisive.empty()) {
    return fmt::format(
        "Not judged: the ESS of {}, where all or nearly all trees have one topology. That gives an "
        "ESS as low as 1 however good the run. The runs agree, as they do when the data are "
        "decisive; check that they started from different trees and the topology was not fixed.",
        decisive);
  }
  const std::string still = list_runs(
      result, [](const RunDiagnosis& run) { return run.commonest_share == 1 ? run.name : ""; });
  if (still.empty()) return {};
  return fmt::format(
      "All trees are identical under {} in {}, so the ESS is 1: the data may be decisive, the "
      "topology fixed or the chain stuck. Only long, independent runs that agree can tell.",
      result.options.metric.name, still);
}

/// How many times as long the runs must be, if errors fall with the root of the length.
double lengthening(const Convergence& result) {
  const ConvergeOptions& options = result.options;
  double times = 2;
  for (const RunDiagnosis& run : result.runs) {
    const double ess = std::min(run.frechet_ess, run.min_pseudo_ess);
    if (result.is_too_low(run, ess))
      times = std::max(times, static_cast<double>(options.min_ess) / std::max(ess, 1.0));
  }
  if (result.fails(Criterion::kAsdsf) && result.asdsf <= kBadAsdsf)
    times = std::max(times, std::pow(result.asdsf / options.max_asdsf, 2));
  return std::ceil(times);
}

std::string next_step(const Convergence& result) {
  const bool is_alone = result.runs.size() == 1;
  if (result.converged()) {
    return is_alone ? "Next: start a second run from another tree, since one run cannot show what "
                      "it never found."
                    : "Next: check the other parameters' traces too, and pool the runs with "
                      "'treeatlas summarize'.";
  }
  if (result.fails(Criterion::kIndependentRuns))
    return "Next: give each run once, and start each with its own seed.";
  if (is_alone && result.runs.front().commonest_share == 1)
    return "Next: start a second run from another tree, and give both to 'converge'.";
  const std::string first =
      result.fails(Criterion::kBurnin)
          ? fmt::format("try --burnin {}%. If that fails too, ", result.suggested_burnin())
          : "";
  if (!is_alone && (result.asdsf > kBadAsdsf || result.max_split_difference > kBadDifference)) {
    return fmt::format(
        "Next: {}do not pool these runs: they sampled different trees. Run them much longer, with "
        "more heated chains or bolder tree moves, and add runs.",
        first);
  }
  return fmt::format("Next: {}continue the run{} to roughly {} times the length, and check again.",
                     first, is_alone ? "" : "s", lengthening(result));
}

std::string on_order(const Convergence& result) {
  const std::string unknown = list_runs(result, [&](const RunDiagnosis& run) {
    const Run& source = result.trees.runs()[result.trees.info(run.trees.front()).run];
    return source.sampler.empty() ? run.name : "";
  });
  if (unknown.empty()) return {};
  return fmt::format(
      "No MCMC states were found in {}; the trees are taken as a chain in file order.", unknown);
}

std::string on_estimates(const Convergence& result) {
  const std::string estimated =
      list_runs(result, [](const RunDiagnosis& run) { return run.lag_stride > 1 ? run.name : ""; });
  if (estimated.empty()) return {};
  return fmt::format("The Fréchet ESS of {} is an estimate, from a sample of the longer lags.",
                     estimated);
}

std::string on_map(const Convergence& result) {
  if (result.mapped.size() == result.trees.size()) return {};
  return fmt::format("The map shows {} of the {} trees, evenly spaced along each run.",
                     result.mapped.size(), result.trees.size());
}

}  // namespace

std::vector<std::string> verdict(const Convergence& result) {
  const MetricChoice& metric = result.options.metric;
  const bool never_moves = result.points.first_tree.size() == 1;
  std::vector<std::string> lines{on_input(result), headline(result), on_copies(result),
                                 on_burnin(result)};
  std::ranges::move(on_splits(result), std::back_inserter(lines));
  if (result.fails(Criterion::kAsdsf) || result.fails(Criterion::kSplitDifference))
    lines.push_back(on_clades(result.clades));
  lines.insert(
      lines.end(),
      {on_ess(result, Criterion::kFrechetEss, "Fréchet effective sample size (ESS)",
              &RunDiagnosis::frechet_ess),
       on_ess(result, Criterion::kPseudoEss,
              fmt::format("lowest pseudo-ESS from up to {} reference trees", kMostReferences),
              &RunDiagnosis::min_pseudo_ess),
       on_one_tree(result), never_moves ? remark_on_roots(result.trees, metric.options.rooted) : "",
       on_order(result), as_sentence(approximation_of(metric, result.trees)), on_estimates(result),
       on_map(result)});
  return verdict_of(std::move(lines), {}, next_step(result));
}

}  // namespace treeatlas
