#include "runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

struct Sampler {
  std::string_view program;
  /// What the names of its trees start with, in lower case; empty for an Iteration column.
  std::string_view prefix;
  double burnin_percent;
};

constexpr std::array<Sampler, 4> kSamplers{{{"MrBayes", "gen.", 25},
                                            {"MrBayes", "rep.", 25},
                                            {"BEAST", "state_", 10},
                                            {"RevBayes", "", 10}}};

double customary_percent(std::string_view program) {
  const auto* const sampler = std::ranges::find(kSamplers, program, &Sampler::program);
  return sampler == kSamplers.end() ? 0 : sampler->burnin_percent;
}

/// Sets the tree's state from its name if that has one, and says which program writes so.
std::string_view find_state(TreeInfo& info) {
  if (info.state) return kSamplers.back().program;
  // Pooled traces are named as in "run1.t:gen.100".
  std::string name = lower_case(info.name.substr(info.name.rfind(':') + 1));
  // Other readers turn an unquoted underscore into a space.
  std::ranges::replace(name, ' ', '_');
  for (const Sampler& sampler : kSamplers) {
    if (sampler.prefix.empty() || !name.starts_with(sampler.prefix)) continue;
    std::uint64_t state = 0;
    const char* const end = name.data() + name.size();
    const auto [stop, error] = std::from_chars(name.data() + sampler.prefix.size(), end, state);
    if (error != std::errc() || stop != end) return {};
    info.state = state;
    return sampler.program;
  }
  return {};
}

}  // namespace

Burnin Burnin::parse(std::string_view text) {
  std::string_view rest = trim(text);
  const double amount = take_number(rest).value_or(-1);
  const std::string unit = lower_case(trim(rest));
  const bool is_count = amount >= 0 && amount == std::floor(amount);
  if (unit == "%" && amount >= 0 && amount < 100) return {Unit::kPercent, amount};
  if (is_count && (unit == "trees" || unit == "tree")) return {Unit::kTrees, amount};
  if (is_count && (unit == "states" || unit == "state")) return {Unit::kStates, amount};
  if (amount == 0 && unit.empty()) return {};
  throw InputError(fmt::format(
      "--burnin {} needs an amount and a unit: write 10% (below 100%), 500trees or 1000000states",
      excerpt(text)));
}

Index RunDivider::add(TreeInfo& info, const std::string& replicate) {
  const std::string_view program = find_state(info);
  auto [latest, is_new] = latest_of_replicate_.try_emplace(replicate);
  if (!is_new && info.state) {
    const Trace& trace = traces_[latest->second];
    is_new = !trace.sampler.empty() && trace.trees > 1 && info.state <= trace.first_state;
  }
  if (is_new) {
    latest->second = static_cast<Index>(traces_.size());
    traces_.push_back({replicate, program, info.state, info.state});
  }
  Trace& trace = traces_[latest->second];
  // A resumed chain may repeat a state; one that goes back is no trace.
  if (program != trace.sampler || info.state < trace.last_state) trace.sampler = {};
  trace.last_state = info.state;
  if (burnin_.unit == Burnin::Unit::kStates && trace.early == trace.trees) {
    if (!info.state) {
      trace.stateless = info;
    } else if (static_cast<double>(*info.state) < burnin_.amount) {
      ++trace.early;
    }
  }
  ++trace.trees;
  return latest->second;
}

std::size_t RunDivider::burnin_trees(const Trace& trace, const Run& run) const {
  // 29% of 100 trees is 29, though 0.29 * 100 is just below.
  constexpr double kRounding = 1e-9;
  const auto trees = static_cast<double>(trace.trees);
  double amount = burnin_.amount;
  switch (burnin_.unit) {
    case Burnin::Unit::kCustomary:
      amount = customary_percent(run.sampler);
      [[fallthrough]];
    case Burnin::Unit::kPercent:
      return static_cast<std::size_t>(trees * amount / 100 + kRounding);
    case Burnin::Unit::kTrees:
      return static_cast<std::size_t>(std::min(amount, trees));
    case Burnin::Unit::kStates:
      break;
  }
  if (const std::optional<TreeInfo>& info = trace.stateless) {
    throw InputError({run.file, info->line},
                     fmt::format("{} has no MCMC state in its name; give --burnin in trees or %",
                                 describe_tree(info->position, info->name)));
  }
  return trace.early;
}

std::vector<Run> RunDivider::runs(const TreeFile& file, const std::string& name) const {
  std::vector<Run> runs;
  for (const Trace& trace : traces_) {
    Run& run = runs.emplace_back(Run{.file = file.path,
                                     .file_name = name,
                                     .name = name,
                                     .format = file.format,
                                     .trees_read = trace.trees,
                                     .columns = file.columns,
                                     .has_semicolons = file.has_semicolons});
    if (traces_.size() > 1)
      run.name = fmt::format(
          "{}#{}", name, trace.replicate.empty() ? std::to_string(runs.size()) : trace.replicate);
    if (trace.first_state != trace.last_state) run.sampler = trace.sampler;
    // A file of one tree is a reference or a gene tree, and never a chain.
    run.burnin = file.trees == 1 ? 0 : burnin_trees(trace, run);
    if (run.burnin >= trace.trees) {
      throw InputError({file.path}, fmt::format("the burn-in leaves none of the {} of {}; lower it",
                                                counted(trace.trees, "tree"), run.name));
    }
  }
  return runs;
}

std::string describe_customary_burnin(std::span<const Run> runs) {
  std::vector<std::string> rules;
  std::size_t dropped = 0;
  for (const Run& run : runs) {
    if (run.burnin == 0) continue;
    dropped += run.burnin;
    const std::string rule =
        fmt::format("{}% of each {} run", customary_percent(run.sampler), run.sampler);
    if (std::ranges::find(rules, rule) == rules.end()) rules.push_back(rule);
  }
  if (dropped == 0) return {};
  return fmt::format("dropped the first {} as burn-in ({}); --burnin changes that",
                     listed(rules, rules.size()), counted(dropped, "tree"));
}

}  // namespace treeatlas
