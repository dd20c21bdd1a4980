#include "io/runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "io/traces.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

struct Sampler {
  std::string_view program;
  /// The share of a chain that the program's own summary drops.
  double burnin_percent;
};

constexpr std::array<Sampler, 6> kSamplers{{{"MrBayes", 25},
                                            {"ExaBayes", 25},
                                            {"BEAST", 10},
                                            {"RevBayes", 10},
                                            {"PhyloBayes", 20},
                                            {kUnknownSampler, 10}}};

double customary_percent(std::string_view program) {
  const auto* const sampler = std::ranges::find(kSamplers, program, &Sampler::program);
  return sampler == kSamplers.end() ? 0 : sampler->burnin_percent;
}

/// The program that names a tree by this `prefix`, its state and this `suffix`, or nothing.
std::string_view sampler_of_name(std::string_view prefix, std::string_view suffix) {
  const std::string lower = lower_case(prefix);
  if (lower == "gen." && suffix.starts_with(".{")) return "ExaBayes";
  if (!suffix.empty()) return {};
  if (lower == "gen." || lower == "rep.") return "MrBayes";
  // Other readers turn an unquoted underscore into a space.
  if (lower == "state_" || lower == "state ") return "BEAST";
  return prefix == "TREE_" || prefix == "TREE " ? "RevBayes" : "";
}

/// Sets the tree's state from its name if that has one, and says which program writes so.
std::string_view find_state(TreeInfo& info) {
  if (info.state) return "RevBayes";
  const std::string_view name = std::string_view(info.name).substr(info.name.rfind(':') + 1);
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  std::uint64_t state = 0;
  const char* const end = name.data() + name.size();
  const auto [stop, error] = std::from_chars(name.data() + digits, end, state);
  if (error != std::errc()) return {};
  const std::string_view program = sampler_of_name(name.substr(0, digits), {stop, end});
  if (!program.empty()) info.state = state;
  return program;
}

}  // namespace

std::string_view sampler_from_neighbours(const std::string& path) {
  // PhyloBayes writes bare Newick, and people give other lists of trees the same ending.
  const std::size_t ending = path.rfind(".treelist");
  if (ending == std::string::npos) return {};
  const std::string trace = path.substr(0, ending) + ".trace";
  const std::string compression = path.substr(ending + std::string_view(".treelist").size());
  std::error_code ignored;
  return std::filesystem::exists(trace, ignored) ||
                 std::filesystem::exists(trace + compression, ignored)
             ? "PhyloBayes"
             : "";
}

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

bool RunDivider::Trace::has_state(std::uint64_t state) const {
  return std::ranges::binary_search(steps, state, {}, &Step::state);
}

bool RunDivider::Trace::is_over_at(std::uint64_t state) const {
  if (sampler.empty() || steps.size() < 2) return false;
  return state <= first_state ||
         (has_state(state) && starts_another_run(static_cast<double>(steps.front().state),
                                                 static_cast<double>(steps.back().state),
                                                 steps.size(), static_cast<double>(state)));
}

void RunDivider::Trace::advance(std::uint64_t state) {
  if (!steps.empty() && state <= steps.back().state) {
    // A resumed chain goes back to a state that it wrote. Shuffled trees go back to others too.
    if (!has_state(state)) sampler = {};
    steps.erase(std::ranges::lower_bound(steps, state, {}, &Step::state), steps.end());
    ++resumptions;
  }
  steps.push_back({state, trees});
}

bool RunDivider::Trace::is_chain() const {
  // Where most states repeat, the trees are several runs sorted together, or were drawn from one.
  constexpr std::size_t kFewestStepsToResumption = 3;
  if (sampler.empty() || steps.size() < 2) return false;
  return kFewestStepsToResumption * resumptions <= steps.size();
}

double RunDivider::Trace::missing_at_start() const {
  if (!is_chain()) return 0;
  const auto first = static_cast<double>(steps.front().state);
  const double step =
      (static_cast<double>(steps.back().state) - first) / static_cast<double>(steps.size() - 1);
  // Some programs start at 1, or after one step.
  return first > step + 1 ? first / step : 0;
}

Index RunDivider::add(TreeInfo& info, const std::string& replicate) {
  const std::string_view program = find_state(info);
  const std::string_view source = std::string_view(info.name).substr(0, info.name.rfind(':') + 1);
  auto [latest, is_new] = latest_of_replicate_.try_emplace(replicate);
  if (!is_new && info.state) {
    const Trace& trace = traces_[latest->second];
    is_new = trace.is_over_at(*info.state) || (trace.is_chain() && source != trace.source);
  }
  if (is_new) {
    latest->second = static_cast<Index>(traces_.size());
    traces_.push_back({replicate, std::string(source), program, info.state});
  }
  Trace& trace = traces_[latest->second];
  if (program != trace.sampler || source != trace.source) trace.sampler = {};
  if (!trace.sampler.empty()) trace.advance(*info.state);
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
  const auto trees = static_cast<double>(run.trees_read);
  const double missing = run.sampler.empty() ? 0 : trace.missing_at_start();
  double amount = burnin_.amount;
  switch (burnin_.unit) {
    case Burnin::Unit::kCustomary:
      amount = customary_percent(run.sampler);
      [[fallthrough]];
    case Burnin::Unit::kPercent:
      return static_cast<std::size_t>(
          std::max(0.0, (trees + missing) * amount / 100 - missing + kRounding));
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
  if (run.trees_read == trace.trees) return trace.early;
  return static_cast<std::size_t>(std::ranges::count_if(
      trace.steps, [&](const Step& step) { return static_cast<double>(step.state) < amount; }));
}

void RunDivider::divide(const Trace& trace, bool is_lone_tree, DividedRun& result) const {
  Run& run = result.run;
  // A file of one tree is a reference or a gene tree, and never a chain.
  if (is_lone_tree) return;
  // TREE_1, TREE_2... is how many programs number trees, so RevBayes's names need longer steps.
  const bool may_be_numbering =
      trace.is_chain() && trace.sampler == "RevBayes" && run.columns.empty() &&
      (trace.steps[1].state - trace.steps[0].state < 2 ||
       trace.steps[0].state % (trace.steps[1].state - trace.steps[0].state) != 0);
  const bool is_chain = trace.is_chain() && !may_be_numbering;
  run.sampler = is_chain ? trace.sampler : declared_;
  if (is_chain && trace.resumptions > 0) {
    run.trees_read = trace.steps.size();
    result.replaced.assign(trace.trees, true);
    for (const Step& step : trace.steps) result.replaced[step.place] = false;
    result.remarks.push_back(fmt::format(
        "{} was resumed from an earlier state; left out the {} that it then sampled again",
        run.name, counted(trace.trees - run.trees_read, "tree")));
  }
  run.burnin = burnin_trees(trace, run);
  if (run.burnin >= run.trees_read) {
    throw InputError({run.file}, fmt::format("the burn-in leaves none of the {} of {}; lower it",
                                             counted(run.trees_read, "tree"), run.name));
  }
  const bool is_share = burnin_.unit == Burnin::Unit::kCustomary ||
                        (burnin_.unit == Burnin::Unit::kPercent && burnin_.amount > 0);
  if (is_share && !run.sampler.empty() && trace.missing_at_start() > 0) {
    result.remarks.push_back(fmt::format(
        "{} starts at state {}, and the states before that count towards its burn-in, so it loses "
        "{}; to drop a set number, write it as in --burnin 100trees",
        run.name, trace.steps.front().state,
        run.burnin == 0 ? "no tree" : "only " + counted(run.burnin, "tree")));
  }
}

std::vector<DividedRun> RunDivider::runs(const TreeFile& file, const std::string& name) const {
  std::vector<DividedRun> runs;
  for (const Trace& trace : traces_) {
    DividedRun& divided = runs.emplace_back(DividedRun{{.file = file.path,
                                                        .file_name = name,
                                                        .name = name,
                                                        .format = file.format,
                                                        .trees_read = trace.trees,
                                                        .columns = file.columns,
                                                        .has_semicolons = file.has_semicolons}});
    if (traces_.size() > 1) {
      divided.run.name = fmt::format(
          "{}#{}", name, trace.replicate.empty() ? std::to_string(runs.size()) : trace.replicate);
    }
    divide(trace, file.trees == 1, divided);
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
