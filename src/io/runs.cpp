#include "runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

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
  const std::string name = lower_case(info.name.substr(info.name.rfind(':') + 1));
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

/// Runs are told apart by replicate, or by a trace that starts again from its first state.
std::vector<SampledRun> divide(FileTrees& file) {
  std::vector<SampledRun> runs;
  std::map<std::string, std::size_t> latest_run;
  for (Index tree = 0; tree < file.trees.size(); ++tree) {
    const std::string_view program = find_state(file.infos[tree]);
    const auto state = file.infos[tree].state;
    auto [entry, is_new] = latest_run.try_emplace(file.replicates[tree], runs.size());
    if (!is_new && state) {
      const SampledRun& run = runs[entry->second];
      is_new = !run.run.sampler.empty() && run.kept.size() > 1 &&
               state <= file.infos[run.kept.front()].state;
    }
    if (is_new) {
      entry->second = runs.size();
      runs.emplace_back().run.sampler = program;
    }
    SampledRun& run = runs[entry->second];
    // A resumed chain may repeat a state; one that goes back is no trace.
    const bool goes_back = !run.kept.empty() && state < file.infos[run.kept.back()].state;
    if (program != run.run.sampler || goes_back) run.run.sampler.clear();
    run.kept.push_back(tree);
  }
  for (SampledRun& run : runs) {
    if (file.infos[run.kept.front()].state == file.infos[run.kept.back()].state) {
      run.run.sampler.clear();
    }
  }
  return runs;
}

std::size_t burnin_trees(const SampledRun& run, const FileTrees& file, Burnin burnin) {
  // 29% of 100 trees is 29, though 0.29 * 100 is just below.
  constexpr double kRounding = 1e-9;
  const auto trees = static_cast<double>(run.kept.size());
  switch (burnin.unit) {
    case Burnin::Unit::kCustomary:
      burnin.amount = customary_percent(run.run.sampler);
      [[fallthrough]];
    case Burnin::Unit::kPercent:
      return static_cast<std::size_t>(trees * burnin.amount / 100 + kRounding);
    case Burnin::Unit::kTrees:
      return static_cast<std::size_t>(std::min(burnin.amount, trees));
    case Burnin::Unit::kStates:
      break;
  }
  const auto reached = std::ranges::find_if(run.kept, [&](Index tree) {
    const TreeInfo& info = file.infos[tree];
    if (!info.state) {
      throw InputError({file.path, info.line},
                       fmt::format("{} has no MCMC state in its name; give --burnin in trees or %",
                                   describe_tree(info.position, info.name)));
    }
    return static_cast<double>(*info.state) >= burnin.amount;
  });
  return static_cast<std::size_t>(reached - run.kept.begin());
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

std::vector<SampledRun> sample_runs(FileTrees& file, const std::string& name,
                                    const ReadOptions& options) {
  std::vector<SampledRun> runs = divide(file);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    auto& [run, kept] = runs[i];
    const std::string& replicate = file.replicates[kept.front()];
    run.file = file.path;
    run.file_name = name;
    run.format = file.format;
    run.columns = file.columns;
    run.name =
        runs.size() == 1
            ? name
            : fmt::format("{}#{}", name, replicate.empty() ? std::to_string(i + 1) : replicate);
    run.trees_read = kept.size();
    // A file of one tree is a reference or a gene tree, and never a chain.
    run.burnin = file.trees.size() == 1 ? 0 : burnin_trees(runs[i], file, options.burnin);
    if (run.burnin >= kept.size()) {
      throw InputError({file.path}, fmt::format("the burn-in leaves none of the {} of {}; lower it",
                                                counted(kept.size(), "tree"), run.name));
    }
    const std::size_t first = options.keep_burnin ? run.burnin % options.thin : run.burnin;
    const std::size_t count = (kept.size() - first - 1) / options.thin + 1;
    for (std::size_t k = 0; k < count; ++k) kept[k] = kept[first + k * options.thin];
    kept.resize(count);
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
