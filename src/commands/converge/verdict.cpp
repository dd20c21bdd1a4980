#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <ranges>
#include <utility>

#include "commands/converge/steps.hpp"
#include "commands/converge/words.hpp"
#include "load/remarks.hpp"
#include "present/verdict.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostNamed = 4;
constexpr std::string_view kEssInFull = "effective number of samples (ESS)";

using Parameters = std::vector<const ParameterDiagnosis*>;

/// What `describe` says of the runs, leaving out those of which it says nothing.
template <typename Describe>
std::string list_runs(const Convergence& result, const Describe& describe) {
  std::vector<std::string> parts;
  parts.reserve(result.runs.size());
  for (const RunDiagnosis& run : result.runs) parts.push_back(describe(run));
  std::erase(parts, "");
  return parts.empty() ? "" : listed(parts, kMostNamed);
}

/// Those of the trees come first, since every reader knows them, and then the worst.
Parameters failing(const std::vector<ParameterDiagnosis>& all, bool ParameterDiagnosis::* fails) {
  Parameters found;
  for (const ParameterDiagnosis& parameter : all) {
    if (parameter.*fails) found.push_back(&parameter);
  }
  const auto of_logs = std::ranges::find_if(found, &ParameterDiagnosis::is_from_log);
  std::stable_sort(of_logs, found.end(),
                   [](const auto* a, const auto* b) { return is_worse(*a, *b); });
  return found;
}

std::string on_input(const Convergence& result) {
  std::vector<std::string> logs;
  for (const RunDiagnosis& run : result.runs) {
    for (const std::string& log : run.logs) {
      std::string name = std::filesystem::path(log).filename().string();
      if (!std::ranges::contains(logs, name)) logs.push_back(std::move(name));
    }
  }
  const auto logged = std::ranges::count_if(result.parameters, &ParameterDiagnosis::is_from_log);
  return fmt::format(
      "{} on {}, with {} trees {}{}.", counted(result.runs.size(), "run"),
      counted(result.trees[0].leaf_count(), "taxon", "taxa"),
      list_runs(result, [](const RunDiagnosis& run) { return std::to_string(run.trees.size()); }),
      result.burnin.size() > 0 ? "after burn-in" : "and no burn-in",
      logs.empty()
          ? ""
          : fmt::format(", and {} from {}", counted(static_cast<std::size_t>(logged), "parameter"),
                        listed(logs, 2)));
}

/// "the topology, root height and 3 other parameters": what fails by disagreeing, or else by being
/// too short.
std::string subjects(const Convergence& result, bool disagreeing) {
  const auto any_of = [&](std::initializer_list<Criterion> criteria) {
    return std::ranges::any_of(criteria, [&](Criterion own) {
      return result.fails(own) && result.on(own).shows_disagreement == disagreeing;
    });
  };
  std::vector<std::string> parts;
  if (any_of({Criterion::kAsdsf, Criterion::kSplitDifference, Criterion::kFrechetEss,
              Criterion::kPseudoEss, Criterion::kSplitEss}))
    parts.emplace_back("the topology");
  std::vector<std::string> names;
  for (const ParameterDiagnosis& own : result.parameters) {
    const bool differs = own.fails_rhat && own.is_beyond_chance;
    if (disagreeing ? differs : own.fails_ess || (own.fails_rhat && !differs))
      names.push_back(name_in_words(own, result));
  }
  if (names.size() > 2) {
    const bool is_first_known = !result.parameters[0].is_from_log &&
                                names[0] == name_in_words(result.parameters[0], result);
    names = is_first_known ? std::vector{names[0], counted(names.size() - 1, "other parameter")}
                           : std::vector{counted(names.size(), "parameter")};
  }
  parts.append_range(names);
  if (any_of({Criterion::kAgeRhat, Criterion::kAgeEss})) parts.emplace_back("the ages of clades");
  return listed(parts, parts.size());
}

std::string headline(const Convergence& result) {
  const bool is_alone = result.runs.size() == 1;
  if (result.converged()) {
    return is_alone
               ? "Converged, as far as one run can show: its halves agree, and it is long enough."
               : "Converged: the runs agree, and are long enough.";
  }
  std::vector<std::string> reasons;
  if (result.fails(Criterion::kIndependentRuns))
    reasons.emplace_back("the runs are not independent");
  if (result.fails(Criterion::kBurnin)) reasons.emplace_back("the burn-in is too short");
  if (result.disagree()) {
    reasons.push_back(fmt::format("the {} disagree on {}", is_alone ? "run's halves" : "runs",
                                  subjects(result, true)));
  }
  if (result.too_short()) {
    const char* const subject =
        is_alone ? "the run is" : (result.disagree() ? "they are also" : "the runs are");
    reasons.push_back(fmt::format("{} too short for {}", subject, subjects(result, false)));
  }
  return fmt::format("Not converged: {}.", fmt::join(reasons, "; "));
}

std::string on_copies(const Convergence& result) {
  const std::string copies = list_runs(result, [&](const RunDiagnosis& run) {
    return run.copy_of == kNone
               ? ""
               : fmt::format("{} is a copy of {}", run.label, result.runs[run.copy_of].label);
  });
  if (copies.empty()) return {};
  return fmt::format("Copies: {}. Copies always agree, so that shows nothing.", copies);
}

std::string on_burnin(const Convergence& result) {
  const std::string travels = list_runs(result, [](const RunDiagnosis& run) {
    if (!run.is_travelling()) return std::string();
    const bool is_parameter = !run.trees_travel || run.travel_share() == run.parameter_travel;
    return fmt::format("{}{} is still travelling for its first {}",
                       is_parameter ? run.travelling_parameter + " in " : "", run.label,
                       percent(run.travel_share()));
  });
  return travels.empty() ? "" : fmt::format("Burn-in: {}.", travels);
}

std::string_view kind_of_failure(const Judgement& judgement) {
  return judgement.shows_disagreement ? "Disagreement" : "Over the limit, though within chance";
}

std::string on_split_difference(const Convergence& result) {
  const Judgement& judgement = result.on(Criterion::kSplitDifference);
  if (!judgement.failed()) return {};
  std::vector<const SplitAgreement*> failed;
  for (const SplitAgreement& split : result.splits) {
    if (split.difference >= judgement.limit &&
        (split.is_beyond_chance || !judgement.shows_disagreement))
      failed.push_back(&split);
  }
  // One move of a subtree changes a chain of splits about equally, and the smallest can be read.
  constexpr double kNearly = 0.9;
  const SplitAgreement& named = **std::ranges::min_element(failed, {}, [&](const auto* split) {
    return std::pair(split->difference < kNearly * failed.front()->difference, split->side.size());
  });
  const auto in_group = [&](std::vector<double>::const_iterator share) {
    return fmt::format(
        "{} of {}", percent(*share),
        group_labels(result)[static_cast<std::size_t>(share - named.frequencies.begin())]);
  };
  return fmt::format(
      "{}: {} group together in {} but {}{}.", kind_of_failure(judgement),
      taxa_in_words(named.side, result), in_group(std::ranges::max_element(named.frequencies)),
      in_group(std::ranges::min_element(named.frequencies)),
      failed.size() > 1
          ? fmt::format("; {} of the {} common splits differ", failed.size(), result.splits.size())
          : "");
}

std::string on_asdsf(const Convergence& result) {
  const Judgement& judgement = result.on(Criterion::kAsdsf);
  if (!judgement.failed()) return {};
  const double limit =
      judgement.is_fixed ? judgement.limit : std::max(judgement.limit, result.asdsf_by_chance);
  return fmt::format(
      "{}: the average standard deviation of split frequencies (ASDSF) is {}, and should be below "
      "{}.",
      kind_of_failure(judgement), number_beside(result.asdsf, limit, 2),
      number_beside(limit, result.asdsf, 2));
}

/// Ends a sentence on the first of the `failed` with the rest.
std::string and_others(const Parameters& failed, const Convergence& result) {
  if (failed.size() < 2) return {};
  if (!failed.front()->clade.empty())
    return fmt::format(" In all, {} of the {} ages fail so.", failed.size(), result.ages.size());
  std::vector<std::string> names;
  for (const auto* const parameter : failed | std::views::drop(1))
    names.push_back(name_in_words(*parameter, result));
  return fmt::format(" Likewise {}.", listed(names, kMostNamed));
}

std::string how_it_differs(const ParameterDiagnosis& parameter, const Convergence& result) {
  if (!parameter.means_differ) {
    return result.runs.size() > 1 ? "differs between the runs, or along one"
                                  : "differs between the run's halves";
  }
  std::vector<Index> runs = all_indices(parameter.runs.size());
  std::erase_if(runs, [&](Index run) { return parameter.runs[run].samples == 0; });
  const auto mean = [&](Index run) { return parameter.runs[run].mean; };
  const auto [low, high] = std::ranges::minmax(runs, {}, mean);
  return fmt::format("averages {} in {} but {} in {}", number_beside(mean(low), mean(high)),
                     result.runs[low].label, number_beside(mean(high), mean(low)),
                     result.runs[high].label);
}

std::string on_rhat(const Convergence& result, Criterion criterion,
                    const std::vector<ParameterDiagnosis>& parameters) {
  const Judgement& judgement = result.on(criterion);
  Parameters failed = failing(parameters, &ParameterDiagnosis::fails_rhat);
  std::erase_if(failed, [&](const auto* own) {
    return own->is_beyond_chance != judgement.shows_disagreement;
  });
  if (failed.empty()) return {};
  const ParameterDiagnosis& first = *failed.front();
  return fmt::format("{}: {} {} (R-hat {}).{}", kind_of_failure(judgement),
                     name_in_words(first, result), how_it_differs(first, result),
                     rhat_in_words(first.rhat, judgement.limit), and_others(failed, result));
}

/// A sentence on a `subject` whose `ess_of(run)` fails the criterion in some runs.
template <typename EssOf>
std::string on_low_ess(const Convergence& result, Criterion criterion, const std::string& subject,
                       const EssOf& ess_of) {
  const std::string sizes = list_runs(result, [&](const RunDiagnosis& run) {
    const double ess = ess_of(static_cast<std::size_t>(&run - result.runs.data()));
    if (!(ess < result.on(criterion).limit)) return std::string();
    return ess_in_words(ess) + (result.runs.size() > 1 ? " in " + run.label : "");
  });
  return fmt::format("Too short: for {}, the {} is {}; aim for {:.0f}.", subject, kEssInFull, sizes,
                     result.options.aimed_ess());
}

std::string on_ess_of_trees(const Convergence& result) {
  const bool is_frechet = result.fails(Criterion::kFrechetEss);
  if (!is_frechet && (!result.fails(Criterion::kPseudoEss) || result.fails(Criterion::kSplitEss)))
    return {};
  return on_low_ess(
      result, is_frechet ? Criterion::kFrechetEss : Criterion::kPseudoEss,
      is_frechet ? "the trees as a whole" : "the trees' slowest changes", [&](std::size_t i) {
        const RunDiagnosis& run = result.runs[i];
        return run.is_decisive ? kNA : (is_frechet ? run.frechet_ess : run.min_pseudo_ess);
      });
}

std::string on_ess_of_splits(const Convergence& result) {
  const Judgement& judgement = result.on(Criterion::kSplitEss);
  if (!judgement.failed()) return {};
  const SplitAgreement& slowest =
      *std::ranges::min_element(result.splits, {}, [&](const auto& split) {
        return std::pair(!std::ranges::contains(split.ess, judgement.value), split.side.size());
      });
  return on_low_ess(result, Criterion::kSplitEss,
                    fmt::format("whether {} group together", taxa_in_words(slowest.side, result)),
                    [&](std::size_t run) { return slowest.ess[run]; });
}

std::string on_ess_of(const Convergence& result, Criterion criterion,
                      const std::vector<ParameterDiagnosis>& parameters) {
  const Parameters failed = failing(parameters, &ParameterDiagnosis::fails_ess);
  if (failed.empty()) return {};
  return on_low_ess(result, criterion, name_in_words(*failed.front(), result),
                    [&](std::size_t run) { return failed.front()->runs[run].ess; }) +
         and_others(failed, result);
}

bool varies(const ParameterDiagnosis& parameter) { return !std::isnan(parameter.rhat); }

std::string parameters_judged(const Convergence& result) {
  std::vector<std::string> names;
  for (const ParameterDiagnosis& own : result.parameters | std::views::filter(varies))
    names.push_back(name_in_words(own, result));
  return names.size() > 2 ? counted(names.size(), "parameter")
                          : fmt::to_string(fmt::join(names, " and "));
}

/// The two questions that were passed, each for the subjects that passed it.
std::vector<std::string> on_passes(const Convergence& result) {
  const auto passed = [&](Criterion own) {
    return result.on(own).outcome == Judgement::Outcome::kPassed;
  };
  std::vector<std::string> agreed;
  std::vector<std::string> enough;
  const auto add = [&](std::vector<std::string>& parts, Criterion own, const std::string& subject) {
    const Judgement& judgement = result.on(own);
    if (!passed(own)) return;
    const double aim = result.options.aimed_ess();
    const std::string found =
        judgement.is_of_ess()
            ? ess_in_words(judgement.value) +
                  (judgement.value < aim ? fmt::format(", within chance of {:.0f}", aim) : "")
            : words_for(judgement, result).found;
    parts.push_back(fmt::format("{} ({})", subject, found));
  };
  const std::string parameters = parameters_judged(result);
  const auto count = static_cast<std::size_t>(std::ranges::count_if(result.ages, varies));
  const std::string ages =
      count == 1 ? "the age of 1 clade" : fmt::format("the ages of {} clades", count);
  if (passed(Criterion::kSplitDifference)) add(agreed, Criterion::kAsdsf, "the topology");
  add(agreed, Criterion::kParameterRhat, parameters);
  add(agreed, Criterion::kAgeRhat, ages);
  if (passed(Criterion::kPseudoEss) && !result.fails(Criterion::kSplitEss))
    add(enough, Criterion::kFrechetEss, "the topology");
  add(enough, Criterion::kParameterEss, parameters);
  add(enough, Criterion::kAgeEss, ages);
  std::vector<std::string> lines;
  if (!agreed.empty() && !result.fails(Criterion::kIndependentRuns))
    lines.push_back(fmt::format("No disagreement {} {}.",
                                result.too_short() ? "shows yet on" : "on",
                                listed(agreed, agreed.size())));
  if (!enough.empty()) {
    lines.push_back(fmt::format("Long enough, by the lowest {}, for {}.", kEssInFull,
                                listed(enough, enough.size())));
  }
  return lines;
}

std::string on_one_tree(const Convergence& result) {
  const std::string decisive =
      list_runs(result, [](const RunDiagnosis& run) { return run.is_decisive ? run.label : ""; });
  if (!decisive.empty()) {
    return fmt::format(
        "Not judged: the trees' ESS in {}, where all or nearly all have one topology. That gives "
        "an "
        "ESS as low as 1 however good the run. The runs agree, as they do when the data are "
        "decisive; check that they started from different trees and the topology was not fixed.",
        decisive);
  }
  const std::string still = list_runs(
      result, [](const RunDiagnosis& run) { return run.commonest_share == 1 ? run.label : ""; });
  if (still.empty()) return {};
  return fmt::format(
      "All trees are identical under {} in {}, so the ESS is 1: the data may be decisive, the "
      "topology fixed or the chain stuck. Only long, independent runs that agree can tell.",
      result.options.metric.name, still);
}

std::string on_unchecked(const Convergence& result) {
  std::vector<std::string> parts;
  if (result.splits.empty())
    parts.push_back(
        fmt::format("splits, since none is in {} of a run's trees", percent(kLeastSplitFrequency)));
  if (std::ranges::all_of(result.parameters, &ParameterDiagnosis::is_from_log))
    parts.emplace_back("branch lengths, which the trees lack");
  const auto lacks_log = [](const RunDiagnosis& run) { return run.logs.empty(); };
  if (std::ranges::all_of(result.runs, lacks_log)) {
    parts.emplace_back("the likelihood and the model's parameters, until --log gives their files");
  } else if (std::ranges::any_of(result.runs, lacks_log)) {
    parts.push_back(fmt::format("the model's parameters in {}, for want of a --log",
                                list_runs(result, [&](const RunDiagnosis& run) {
                                  return lacks_log(run) ? run.label : "";
                                })));
  }
  std::vector<std::string> still;
  for (const ParameterDiagnosis& own : result.parameters) {
    if (!varies(own)) still.push_back(name_in_words(own, result));
  }
  if (!still.empty())
    parts.push_back(fmt::format("{}, which never change{}", listed(still, kMostNamed),
                                still.size() > 1 ? "" : "s"));
  return parts.empty() ? "" : fmt::format("Not checked: {}.", fmt::join(parts, "; "));
}

std::string on_order(const Convergence& result) {
  const std::string unknown = list_runs(result, [&](const RunDiagnosis& run) {
    const Run& source = result.trees.runs()[result.trees.info(run.trees.front()).run];
    return source.sampler.empty() ? run.label : "";
  });
  if (unknown.empty()) return {};
  return fmt::format(
      "No MCMC states were found in {}; the trees are taken as a chain in file order.", unknown);
}

std::string on_estimates(const Convergence& result) {
  const std::string estimated = list_runs(
      result, [](const RunDiagnosis& run) { return run.lag_stride > 1 ? run.label : ""; });
  if (estimated.empty()) return {};
  return fmt::format("The Fréchet ESS of {} is an estimate, from a sample of the longer lags.",
                     estimated);
}

/// The term is spelt out only where it first comes.
void shorten_repeats_of_ess(std::span<std::string> lines) {
  bool is_known = false;
  for (std::string& line : lines) {
    const std::size_t place = line.find(kEssInFull);
    if (place != std::string::npos && std::exchange(is_known, true))
      line.replace(place, kEssInFull.size(), "ESS");
  }
}

}  // namespace

std::vector<std::string> verdict(const Convergence& result) {
  const MetricChoice& metric = result.options.metric;
  const bool never_moves = result.points.first_tree.size() == 1;
  std::vector<std::string> lines{on_input(result),
                                 headline(result),
                                 on_copies(result),
                                 on_burnin(result),
                                 on_split_difference(result),
                                 on_asdsf(result),
                                 on_rhat(result, Criterion::kParameterRhat, result.parameters),
                                 on_rhat(result, Criterion::kAgeRhat, result.ages),
                                 on_ess_of_trees(result),
                                 on_ess_of_splits(result),
                                 on_ess_of(result, Criterion::kParameterEss, result.parameters),
                                 on_ess_of(result, Criterion::kAgeEss, result.ages)};
  lines.append_range(on_passes(result));
  lines.insert(
      lines.end(),
      {on_one_tree(result), on_unchecked(result),
       never_moves ? remark_on_roots(result.trees, metric.options.rooted) : "", on_order(result),
       as_sentence(approximation_of(metric, result.trees)), on_estimates(result)});
  shorten_repeats_of_ess(lines);
  return verdict_of(std::move(lines), {}, next_step(result));
}

}  // namespace treeatlas
