// The numbers that change along a run: those of its trees, those of its logs, and clades' ages.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "commands/converge/steps.hpp"
#include "stats/descriptive.hpp"
#include "stats/rhat.hpp"
#include "stats/run_chance.hpp"
#include "stats/trace_ess.hpp"
#include "tree/sample.hpp"
#include "tree/split_values.hpp"
#include "tree/spread.hpp"
#include "tree/survey.hpp"

namespace treeatlas {
namespace {

/// Fewer values give no R-hat, and no ESS worth the name.
constexpr std::size_t kFewestValues = 8;

ParameterEstimate estimate_of(const std::vector<double>& values) {
  if (values.empty()) return {};
  const Spread spread = spread_of(pick(values, increasing_order(values)));
  return {values.size(), spread.mean, spread.median, spread.hpd[0], spread.hpd[1]};
}

/// A height that the model fixes still varies in a file, through the rounding of the lengths.
bool is_fixed_but_for_rounding(const ParameterDiagnosis& parameter) {
  constexpr double kInTrees = 1e-4;
  constexpr double kInLogs = 1e-12;
  double low = kInfinity;
  double high = -kInfinity;
  for (const std::vector<double>& trace : parameter.traces) {
    if (trace.empty()) continue;
    const auto [least, most] = std::ranges::minmax(trace);
    low = std::min(low, least);
    high = std::max(high, most);
  }
  return high - low <= (parameter.is_from_log ? kInLogs : kInTrees) * std::abs(high) || low > high;
}

/// The chance that some two runs' means would lie so far apart.
double p_value_of_means(const ParameterDiagnosis& parameter) {
  std::vector<RunMean> means;
  for (const auto& [trace, run] : std::views::zip(parameter.traces, parameter.runs)) {
    if (trace.empty()) continue;
    const auto size = static_cast<double>(trace.size());
    // A run in which it never changes has no variance, so its ESS does not matter.
    means.push_back(std::isnan(run.ess)
                        ? RunMean{run.mean, 0, size}
                        : RunMean{run.mean, size * std::pow(standard_error(trace), 2), run.ess});
  }
  double least = 1;
  double pairs = 0;
  for (std::size_t a = 0; a < means.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b, ++pairs)
      least = std::min(least, p_value_of_gap(means[a], means[b]));
  }
  return least * std::max(pairs, 1.0);
}

/// `level` is the chance of a false disagreement that this parameter is allowed.
void measure_parameter(ParameterDiagnosis& parameter, double most_rhat, double level) {
  std::vector<std::span<const double>> traces;
  std::vector<double> all;
  for (std::vector<double>& trace : parameter.traces) {
    if (trace.size() < kFewestValues) trace.clear();
    if (!trace.empty()) traces.emplace_back(trace);
    parameter.runs.push_back(estimate_of(trace));
    all.insert(all.end(), trace.begin(), trace.end());
  }
  parameter.pooled = estimate_of(all);
  if (is_fixed_but_for_rounding(parameter)) return;
  for (auto [trace, run] : std::views::zip(parameter.traces, parameter.runs)) {
    run.ess = trace_ess(trace);
    if (!std::isnan(run.ess)) parameter.pooled.ess = std::fmax(parameter.pooled.ess, 0) + run.ess;
  }
  const Rhat rhat = rank_rhat(traces, most_rhat);
  parameter.rhat = rhat.value;
  if (!(rhat.value >= most_rhat)) return;
  // Ranks cannot show how far apart two runs lie, so their means are tested too.
  const double of_means = p_value_of_means(parameter);
  parameter.is_beyond_chance = std::min(of_means, rhat.p_value) < level / 2;
  parameter.means_differ = parameter.is_beyond_chance && of_means < kFalseDisagreement;
}

void measure_each(std::vector<ParameterDiagnosis>& parameters, const ConvergeOptions& options,
                  const Context& context) {
  const auto measure = [&](std::size_t i) {
    measure_parameter(parameters[i], options.max_rhat.value_or(ConvergeOptions::kRhat),
                      kFalseDisagreement / static_cast<double>(parameters.size()));
  };
  parallel_for(context, parameters.size(), measure);
}

template <typename Measure>
ParameterDiagnosis parameter_of_trees(const Convergence& result, std::string name,
                                      const Measure& measure) {
  ParameterDiagnosis parameter{std::move(name)};
  for (const RunDiagnosis& run : result.runs) {
    parameter.dropped.push_back(run.burnin.size());
    std::vector<double>& trace = parameter.traces.emplace_back();
    for (const Index tree : run.trees) trace.push_back(measure(result.trees[tree]));
    std::erase_if(trace, [](double value) { return !std::isfinite(value); });
  }
  return parameter;
}

void add_parameters_of_trees(Convergence& result) {
  std::vector<double> heights;
  const auto root_height = [&](const Tree& tree) {
    find_heights(tree, heights);
    return heights.back();
  };
  const auto tree_length = [](const Tree& tree) {
    double sum = 0;
    for (const Node& node : tree.nodes().first(tree.root())) sum += node.length;
    return sum;
  };
  if (sample_of(result.trees).dated)
    result.parameters.push_back(parameter_of_trees(result, "root_height", root_height));
  if (std::ranges::any_of(result.trees.trees(), &Tree::has_branch_lengths))
    result.parameters.push_back(parameter_of_trees(result, "tree_length", tree_length));
}

void add_parameters_of_logs(Convergence& result, std::vector<RunLog> logs) {
  std::vector<ParameterDiagnosis>& parameters = result.parameters;
  const std::size_t of_trees = parameters.size();
  std::map<std::pair<std::string, std::size_t>, std::size_t> place_of;
  for (RunLog& log : logs) {
    result.runs[log.run].logs.push_back(log.file);
    // Two columns of one log may have the same heading.
    std::map<std::string, std::size_t> uses;
    for (auto [name, values] : std::views::zip(log.names, log.values)) {
      if (values.empty()) continue;
      const std::size_t use = ++uses[name];
      const auto [place, is_new] = place_of.try_emplace({name, use}, parameters.size());
      if (is_new) {
        const bool is_taken = std::ranges::contains(std::span(parameters).first(of_trees), name,
                                                    &ParameterDiagnosis::name);
        parameters.push_back({.name = use > 1 ? fmt::format("{} ({})", name, use)
                                              : name + (is_taken ? " (log)" : ""),
                              .is_from_log = true,
                              .traces = std::vector<std::vector<double>>(result.runs.size()),
                              .dropped = std::vector<std::size_t>(result.runs.size())});
      }
      // Several logs of one run may share a column, and the fullest is taken.
      ParameterDiagnosis& parameter = parameters[place->second];
      if (values.size() <= parameter.traces[log.run].size()) continue;
      parameter.traces[log.run] = std::move(values);
      parameter.dropped[log.run] = log.dropped;
    }
  }
}

}  // namespace

double ParameterDiagnosis::lowest_ess() const {
  double lowest = kNA;
  for (const ParameterEstimate& run : runs) lowest = std::fmin(lowest, run.ess);
  return lowest;
}

void measure_parameters(Convergence& result, std::vector<RunLog> logs, const Context& context) {
  add_parameters_of_trees(result);
  add_parameters_of_logs(result, std::move(logs));
  measure_each(result.parameters, result.options, context);
}

void measure_ages(Convergence& result, const Context& context) {
  if (!sample_of(result.trees).dated || !result.options.metric.options.rooted) return;
  std::vector<std::vector<TaxonId>> clades;
  for (const SplitAgreement& split : result.splits) {
    if (std::ranges::min(split.frequencies) >= kWellSupported) clades.push_back(split.side);
  }
  for (const std::vector<TaxonId>& clade : clades) result.ages.push_back({.clade = clade});
  for (const RunDiagnosis& run : result.runs) {
    const Matrix heights =
        split_values(result.trees, run.trees, clades, true, SplitValue::kHeight, context);
    for (std::size_t clade = 0; clade < clades.size(); ++clade) {
      auto& age = result.ages[clade];
      std::ranges::remove_copy_if(heights.row(clade), std::back_inserter(age.traces.emplace_back()),
                                  [](double height) { return std::isnan(height); });
      age.dropped.push_back(run.burnin.size());
    }
  }
  measure_each(result.ages, result.options, context);
}

}  // namespace treeatlas
